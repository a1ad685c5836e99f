package io.etltrail.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {

    @Test
    void aShortValueIsMaskedUnlessItMayBeAWordOrANumber() {
        Secrets secrets = Secrets.NONE.learn(Map.of("password", "s3cr3t", "db.password", "orders", "token", "471100"));

        assertThat(secrets.mask("s3cr3t refused for orders 471100")).isEqualTo("**** refused for orders 471100");
    }

    /** Each § stands for the secret. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "body=\"{\\\"password\\\":\\\"§\\\",\\\"id\\\":1}\"",
                "{\\\\\\\"token\\\\\\\": \\\\\\\"§",
                "{&quot;password&quot;:&quot;§&quot;}",
                "{\"name\":\"DB_PASSWORD\",\"value\":\"§\"}",
                "{\"apiKey\":[\"§\"]}",
                "['password' => '§']",
                "Authorization:\"Basic §\", Accept:\"*/*\"",
                "{Authorization=[Basic §]}",
                "{\\\"authorization\\\":\\\"Token §\\\"}",
                "Proxy-Authorization: SharedKey §",
                "Authorization: §",
                "https://h/o?X-Amz-Expires=60&X-Amz-Signature=§&x=1",
                "X-Amz-Signature=§",
                "https://h/o?Expires=1&Signature=§",
                "https://h/api/f?code=§&name=a",
                "https://h/login?next=%2Fa%3Fpassword%3D§%26b%3D1",
                "CREATE USER u IDENTIFIED BY '§'",
                "alter user u identified with caching_sha2_password by '§';",
                "ALTER USER u IDENTIFIED BY § ACCOUNT UNLOCK",
                "create user u identified by §;",
                "CREATE ROLE u LOGIN PASSWORD '§'",
                "SET x = PASSWORD('§')",
                "load --user u --password § --fast",
                "load --db-pass '§'",
                "[load, --api-key, §",
                "keytool -storepass § -list",
                "curl -u ann:§ https://h",
                "mysql -h db -p§ etl",
                "sqlcmd -S db -P § -Q x",
                "sshpass -p § sftp h",
                "<user>u</user><password>§</password>",
                "<wsse:Password Type=\"text\">§</wsse:Password>",
                "<clientSecret><![CDATA[§]]></clientSecret>",
                "<property name=\"password\" value=\"§\"/>",
                "db.pass=§",
                "user=u&pass=§&a=1",
                "SFTP_PW: §",
                "encryptionKey=§",
                "https://hooks.slack.com/services/§"
            })
    void aSecretIsMaskedAndTheTextAroundItIsKept(String text) {
        assertThat(Secrets.NONE.mask(text.replace("§", "Xy7qPl0rT"))).isEqualTo(text.replace("§", "****"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"password\":\"a\\\"b hunter\"}",
                "{\\\"password\\\":\\\"a\\\\\\\"b hunter\\\"}",
                "IDENTIFIED BY 'it''s hunter'",
                "Cookie: theme=dark; JSESSIONID=hunter",
                "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nMIIE\nhunter\n-----END RSA PRIVATE KEY-----",
                "{\"private_key\":\"-----BEGIN PRIVATE KEY-----\\nhunter\\n-----END PRIVATE KEY-----\\n\"}",
                "key: -----BEGIN OPENSSH PRIVATE KEY-----\nhunter, cut short",
                "sent eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.hunter"
            })
    void aSecretWithDelimitersInItIsMaskedWhole(String text) {
        assertThat(Secrets.NONE.mask(text)).contains("****").doesNotContain("hunter");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ghp_", "github_pat_", "glpat-", "xoxb-", "sk_live_", "sk-proj-", "AIza", "npm_", "hvs."})
    void aKeyIsKnownByItsPrefix(String prefix) {
        assertThat(Secrets.NONE.mask("sent " + prefix + "a1B2".repeat(9) + " twice"))
                .isEqualTo("sent **** twice");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "passenger=3, bypass=true, compass: north, passCount=120, firstPass=done, PASSED=400",
                "sortKey=name, primaryKey=id, partition_key=day, clientKey=C-1, keyword=x",
                "pass=2, author=Ann, authMode=ldap, tokenizer=csv, upward=1",
                "exit code=3, https://h/a?zipcode=10115&design=x",
                "The password is wrong; the client is identified by its number",
                "Authorization: denied by policy",
                "load --passenger Ann --password --fast --sort-key name",
                "<passenger>Ann</passenger><password/><id>1</id> and <password> is required",
                "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----",
                "cookie: chocolate, in ASIA, for task_live_migration_of_the_whole_store"
            })
    void ordinaryTextStays(String text) {
        assertThat(Secrets.NONE.mask(text)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "db.pass",
                "SFTP_PW",
                "encryptionKey",
                "dbPass",
                "DB_PASS_PROD",
                "SSHPASS",
                "pw",
                "signing-key",
                "basicAuth",
                "Authorization",
                "Set-Cookie",
                "DB_PASSWORT",
                "pass2"
            })
    void theseNamesAreSecret(String name) {
        assertThat(Redactor.PLAIN.value(name, "x")).isEqualTo("****");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "passenger",
                "PASSENGER",
                "sortKey",
                "key",
                "bypass",
                "BYPASS",
                "passport",
                "PASS_COUNT",
                "boardingPass",
                "author",
                "SSH_AUTH_SOCK",
                "code",
                "authorizationDate"
            })
    void theseNamesAreOrdinary(String name) {
        assertThat(Redactor.PLAIN.value(name, "x")).isEqualTo("x");
    }

    @Test
    void aKnownSecretIsMaskedHoweverItIsEncoded() throws URISyntaxException {
        String alphabet = "abXY19 +/@&=?#~*!'\"\\<äß€";
        Random random = new Random(14);
        for (int i = 0; i < 500; i++) {
            StringBuilder drawn = new StringBuilder("s");
            random.ints(10, 0, alphabet.length()).forEach(at -> drawn.append(alphabet.charAt(at)));
            String secret = drawn.append('z').toString();
            Secrets secrets = Secrets.NONE.learn(Map.of("password", secret));
            String form = URLEncoder.encode(secret, UTF_8);

            for (String spelling : new String[] {
                form,
                form.replace("+", "%20"),
                Pattern.compile("%..")
                        .matcher(form)
                        .replaceAll(hex -> hex.group().toLowerCase(Locale.ROOT)),
                new URI(null, null, secret, null).toASCIIString(),
                secret.replace("\\", "\\\\").replace("\"", "\\\""),
                secret.replace("&", "&amp;").replace("<", "&lt;")
            }) {
                assertThat(secrets.mask("100% of /" + spelling + "/a%20b")).isEqualTo("100% of /****/a%20b");
            }
        }
    }

    /** A search that is quadratic would take minutes for one of these. */
    @ParameterizedTest
    @Timeout(20)
    @ValueSource(
            strings = {
                "password",
                "password=\\\"",
                "password=\"\\",
                "password={}",
                "<password>",
                "<password ",
                "\\",
                "<password><![CDATA[",
                "--password ",
                "-",
                "://a:",
                "eyJaaaaaaaaa",
                "eyJaaaaaaaa.",
                "authorization:",
                "-----BEGIN PRIVATE KEY-----",
                "identified by '",
                "mysql -",
                "password%3D%",
                "cookie:a",
                "ghp_",
                "SG.",
                "token\",\"value",
                "ERROR: a",
                "(conn=1) table ",
                "[a.",
                "SQL [",
                "' for key 'a",
                "No enum constant a.",
                "a."
            })
    void hostileTextTakesTimeInStepWithItsLength(String piece) {
        String text = piece.repeat(300_000 / piece.length()) + " -p @ # hook , input=[x]";

        assertThat(Secrets.NONE.mask(text)).isNotEmpty();
        assertThat(RowData.drop(text)).endsWith("[row data]");
    }
}
