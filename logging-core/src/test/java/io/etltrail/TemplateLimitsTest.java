package io.etltrail;

import static io.etltrail.Templates.load;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TemplateLimitsTest {

    @TempDir
    Path folder;

    @Test
    void entitiesReachNeitherAFileNorAServer() throws IOException {
        Path file = Files.writeString(folder.resolve("private.txt"), "private words");
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            String url = "http://127.0.0.1:" + server.getLocalPort() + "/";
            for (String doctype : List.of(
                    "SYSTEM '" + url + "'",
                    "[<!ENTITY % p SYSTEM '" + url + "'> %p;]",
                    "[<!ENTITY e SYSTEM '" + file.toUri() + "'>]",
                    "[<!ENTITY e 'inline'>]")) {
                assertThatThrownBy(() -> load("<!DOCTYPE template " + doctype + "><template>&e;</template>"))
                        .hasMessage("t.xml, line 1: A template cannot have a DOCTYPE or entities. Remove them.");
            }
            server.setSoTimeout(50);
            assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void past50MegabytesAFileOrAnEndlessStreamIsRefused() throws IOException {
        Path file = folder.resolve("large.xml");
        try (RandomAccessFile large = new RandomAccessFile(file.toFile(), "rw")) {
            large.setLength((50L << 20) + 1);
        }
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 0;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                return length;
            }
        };
        assertThatThrownBy(() -> Template.load(file)).hasMessageContaining("larger than 50 MB");
        assertThatThrownBy(() -> Template.load(endless, "endless")).hasMessageContaining("larger than 50 MB");
    }

    @Test
    void past200LevelsOrHalfAMillionPartsItIsRefused() {
        String open = "<Executable ObjectName='a'>";
        assertThat(load(open.repeat(200) + "</Executable>".repeat(200)).toXml()).startsWith("<?xml");
        assertThatThrownBy(() -> load(open.repeat(201))).hasMessageContaining("deeper than 200 levels");
        assertThatThrownBy(() -> load("<template>" + "<a/>".repeat(500_000))).hasMessageContaining("more than 500000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"full.xml", "ssis-template.xml", "format-8.dtsx", "format-3.dtsx"})
    void anyBytesGiveATemplateThatLoadsAgainOrOneLine(String fixture) {
        Random random = new Random(fixture.hashCode());
        String seed = Templates.text(fixture);
        int loaded = 0;
        int rounds = Integer.getInteger("fuzz.rounds", 1_000);
        for (int round = 0; round < rounds; round++) {
            byte[] bytes = damaged(seed, random);
            Optional<Template> template = assertTimeout(Duration.ofSeconds(5), () -> attempt(bytes));
            if (template.isPresent()) {
                String xml = Templates.valid(template.get());
                assertThat(load(xml).toXml()).isEqualTo(xml);
                loaded++;
            }
        }
        assertThat(loaded).isBetween(rounds / 50, rounds - rounds / 50);
    }

    private static Optional<Template> attempt(byte[] bytes) {
        try {
            return Optional.of(load(bytes));
        } catch (EtlTrailException e) {
            assertThat(e.getMessage()).startsWith("t.xml").hasLineCount(1);
            return Optional.empty();
        }
    }

    private static byte[] damaged(String seed, Random random) {
        List<String> pieces = List.of(
                "",
                " ",
                ",",
                "-1",
                "9".repeat(19),
                "${env:",
                "$",
                "&#10;",
                "&#x1F600;",
                "<!DOCTYPE a [\u0001",
                "<![CDATA[",
                "<a/>");
        List<String> lines = new ArrayList<>(seed.lines().toList());
        for (int edits = random.nextInt(3); edits >= 0; edits--) {
            int at = random.nextInt(lines.size());
            String line = lines.get(at);
            String piece = pieces.get(random.nextInt(pieces.size()));
            int cut = random.nextInt(line.length() + 1);
            switch (random.nextInt(4)) {
                case 0 -> lines.remove(at);
                case 1 -> lines.add(random.nextInt(lines.size()), line);
                case 2 -> lines.set(at, line.substring(0, cut) + piece + line.substring(cut));
                default ->
                    lines.set(
                            at,
                            line.substring(0, cut)
                                    + line.substring(cut)
                                            .replaceFirst(
                                                    "=\"[^\"]*\"", Matcher.quoteReplacement("=\"" + piece + "\"")));
            }
        }
        byte[] bytes = String.join("\n", lines).getBytes(StandardCharsets.UTF_8);
        switch (random.nextInt(12)) {
            case 0 -> random.nextBytes(bytes);
            case 1 -> bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            case 2 -> bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length));
            default -> {}
        }
        return bytes;
    }
}
