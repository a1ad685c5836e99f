package io.etltrail.internal.policy;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Knows what secrets are called and how they are written in text. Every repetition in a pattern is bounded, or is
 * possessive and stops where the next match could start, so the time to search grows in step with the text.
 */
final class SecretForms {

    /** These mark a secret anywhere in a name. */
    private static final String PART = "pass(?:word|wort|wd|phrase|code)|kennwort|pwd|secret|token(?!i[sz])|credential"
            + "|(?:api|access|account|priv(?:ate)?|(?:en|de)crypt(?:ion)?|crypto|cipher|signing|master|auth|shared"
            + "|licen[cs]e|subscription|functions|ssh|hmac|aes|gpg|pgp)[-_. ]?key|x-(?:amz|goog)-signature";

    private static final String WORD_START = "(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))";

    /**
     * These mark a secret only as a whole word: "db.pass" and "sftpPw", but not "passenger", "bypass" or "passCount".
     */
    private static final String WORD = "(?=p)(?:" + WORD_START + "|(?<=db|key|store|ssh|pg|ftp|smtp|user|admin|root))"
            + "(?<!(?:first|second|last|single|multi|boarding)[-_.]?)(?:pass|pswd?|pw)(?-i:(?![a-z]|(?<=[A-Z])[A-Z]))"
            + "(?![-_.]?(?:count|rate|number|no\\b|id\\b|through|type))";

    /** These mark a secret only as the last word: "basicAuth", but not "authMode". */
    private static final String LAST_WORD = "(?=[aj])" + WORD_START + "(?:auth|jwt|app[-_.]?key)(?![\\w.-])";

    private static final String NAME = "(?:" + PART + "|" + WORD + "|" + LAST_WORD + ")";
    private static final String NAME_TO_ITS_END = NAME + "[\\w.-]{0,40}+(?<!Exception|Error)";
    private static final List<String> NAME_HINTS =
            List.of("pass", "pw", "psw", "kennwort", "secret", "token", "credential", "key", "-sign", "auth", "jwt");

    private static final Pattern SECRET_NAME =
            Pattern.compile(NAME + "|(?:authorization|cookie)$", Pattern.CASE_INSENSITIVE);

    /** A quote, also one that is escaped because its JSON is inside a string. */
    private static final String QUOTE = "(?:\\\\{0,7}+[\"']|&quot;)";

    private static final String ASSIGNED = QUOTE + "?]?\\s{0,9}+(?:=>|:=|[=:])\\s{0,9}+";

    private static final String QUOTED_VALUE = "\\\\{1,7}+\"((?:[^\\\\]++|\\\\{3}\"|\\\\++(?!\"))*+)"
            + "|\"((?:[^\"\\\\]++|\\\\.?)*+)|'((?:[^'\\\\]++|''|\\\\.?)*+)|&quot;((?:[^&]++|&(?!quot;))*+)";

    private static final List<Form> FORMS = List.of(
            // A private key in PEM or PGP armour. It comes first, since the other forms would stop at its first blank.
            new Form(
                    List.of("-----begin"),
                    "-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:[^-]++|-(?!----END))*+)"),
            // HTTP headers
            new Form(
                    List.of("authorization"),
                    "authorization" + ASSIGNED + "\\[?" + QUOTE + "?(?:(?:Basic|Bearer|Token|Negotiate|NTLM) ++"
                            + "|(?:[\\w-]{2,30}+ )?(?=[^\\s\"']{8})(?=[^\\s\"']{0,200}\\d))([^\\s\"'\\\\\\],;&]++)"),
            new Form(List.of("bearer "), "\\bBearer ([\\w.~+/=-]{8,}+)"),
            new Form(
                    List.of("cookie"),
                    "cookie" + ASSIGNED + "\\[?" + QUOTE + "?(?=[\\w.-]{1,80}+=)([^\r\n\"\\\\\\]]++)"),
            // <password>x</password>, and name="password" value="x" in XML or JSON
            new Form(
                    NAME_HINTS,
                    "<[\\w:.-]{0,40}?" + NAME_TO_ITS_END + "(?:\\s[^<>]{0,300}+)?(?<!/)>"
                            + "(?:\\s{0,40}+<!\\[CDATA\\[((?:[^\\]]++|](?!]>))*+)|([^<]++)(?=<\\\\?/))"),
            new Form(
                    List.of("value"),
                    NAME_TO_ITS_END + QUOTE + "[\\s,]{1,40}+" + QUOTE + "?value" + ASSIGNED + "(?:" + QUOTED_VALUE
                            + ")"),
            // password=x, "token": "x" and SQL Server's password={x;y}, but neither "BadTokenException: its message"
            // nor "pass: 2"
            new Form(
                    NAME_HINTS,
                    NAME_TO_ITS_END + "(?!(?<=\\bpass)[=:] ?\\d{1,2}\\b)" + ASSIGNED + "(?:\\[(?=\\\\{0,7}\"))?"
                            + "(?:\\{((?:[^}]++|}})*+)|" + QUOTED_VALUE + "|([^\\s;&]++))"),
            // The same inside a URL's parameter
            new Form(
                    List.of("%3d", "%3a"),
                    NAME_TO_ITS_END + "(?:%22)?%3[AD](?:%20|\\+)?(?:%22)?((?:[^\\s;&%]++|%(?!26|22|3B))++)"),
            // Signed addresses, and the code of OAuth or of an Azure function
            new Form(List.of("sig", "code="), "(?:[?&]|&amp;)(?:sig|signature|code)=([^\\s;&\"'#]++)"),
            // scheme://user:password@host, where a careless password may contain a slash or an at sign
            new Form(List.of("://"), "://[^\\s/:@;?]{0,200}+:(?!\\d{1,5}[/;?,])(\\S{1,500})@"),
            new Form(List.of("oracle"), "jdbc:oracle:\\w{1,9}:[^\\s/@]{1,200}+/(\\S{1,500})@"),
            // SQL that makes or changes a login
            new Form(
                    List.of("identified "),
                    "identified (?:(?:with|via) \\w{1,40}+ )?(?:by|as|using)\\s{1,9}+(?:password[ (]|values )?(?:"
                            + QUOTED_VALUE + ")"),
            new Form(
                    List.of("identified by "),
                    "(?:(?-i:IDENTIFIED BY)|\\buser \\S{1,130}+ identified by) (?!password[ (]|values )([\\w$#][^\\s;]*+)"),
            new Form(
                    List.of("password", "secret"), "(?:password|secret)(?:\\s{1,9}+[EN]?|\\()(?:" + QUOTED_VALUE + ")"),
            // Command lines
            new Form(
                    NAME_HINTS,
                    "(?<![\\w-])--?(?=\\w)[\\w.-]{0,40}?" + NAME + ",? {1,9}+(?:" + QUOTED_VALUE + "|([^\\s-]\\S*+))"),
            new Form(List.of(" -u ", "--user "), "\\s(?:-u|--user) [\"']?[^\\s:]{1,100}+:([^\\s\"']++)"),
            new Form(
                    List.of(" -p"),
                    "(?:\\bsshpass -p ?|\\b(?:mysql|mariadb)[^\n]{0,200}? (?-i:-p)|\\b(?:sqlcmd|bcp) [^\n]{0,200}?(?-i:-P) ?)"
                            + "(?:" + QUOTED_VALUE + "|(\\S++))"),
            // A JSON web token, and the keys that services mark with a prefix
            new Form(List.of("eyj"), "(?<![\\w-])((?-i:eyJ)[\\w-]{8,}+\\.[\\w-]*+\\.[\\w.-]++)"),
            new Form(
                    List.of(
                            ("akia asia aiza dapi sg. ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox xapp- k_live_ k_test_"
                                            + " whsec_ sk- npm_ pypi- shp sq0 hvs. ya29.")
                                    .split(" ")),
                    "(?<![\\w-])((?-i:A[KS]IA[A-Z2-7]{16}\\b|dapi[0-9a-f]{32}|SG\\.[\\w-]{20,}+\\.[\\w-]{20,}+"
                            + "|(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_"
                            + "|sk-(?:proj|ant|svcacct)-|AIza|npm_(?=[A-Za-z0-9]{30})|pypi-AgE|shp(?:at|ss|ca|pa)_"
                            + "|sq0(?:atp|csp)-|hvs\\.|ya29\\.)[\\w-]{20,}+))"),
            // Webhooks, whose path is their key
            new Form(
                    List.of("hook"),
                    "(?:hooks\\.slack\\.com/\\w{1,20}+|discord(?:app)?\\.com/api/webhooks|webhook\\.office\\.com)"
                            + "/([^\\s\"']++)"));

    private static final WordSearch IN_NAMES = new WordSearch(List.of(NAME_HINTS, List.of("cookie")));
    private static final WordSearch IN_TEXT =
            new WordSearch(FORMS.stream().map(Form::hints).toList());

    private SecretForms() {}

    static boolean isSecretName(String name) {
        return IN_NAMES.groupsIn(name) != 0 && SECRET_NAME.matcher(name).find();
    }

    /** Masks the secrets that match one of the forms, such as password=x, and adds them to {@code found}. */
    static String mask(String text, List<String> found) {
        for (long forms = IN_TEXT.groupsIn(text); forms != 0; forms &= forms - 1) {
            text = FORMS.get(Long.numberOfTrailingZeros(forms)).mask(text, found);
        }
        return text;
    }

    /** A pattern whose one matching group is the secret. It is tried only if the text contains one of the hints. */
    private record Form(List<String> hints, Pattern pattern) {

        Form(List<String> hints, String regex) {
            this(hints, Pattern.compile(regex, Pattern.CASE_INSENSITIVE));
        }

        String mask(String text, List<String> found) {
            StringBuilder masked = new StringBuilder();
            int copied = 0;
            for (Matcher match = pattern.matcher(text); match.find(); ) {
                int group = 1;
                while (match.start(group) < 0) {
                    group++;
                }
                found.add(match.group(group));
                masked.append(text, copied, match.start(group)).append(Secrets.MASK);
                copied = match.end(group);
            }
            return copied == 0
                    ? text
                    : masked.append(text, copied, text.length()).toString();
        }
    }
}
