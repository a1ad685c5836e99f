package io.etltrail.providers.internal;

import io.etltrail.spi.LogProvider;
import io.etltrail.test.LogProviderContract;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class ContractsTest {

    @TempDir
    Path home;

    abstract class OfFiles extends LogProviderContract {
        private final String type;
        private final Map<String, String> settings = new HashMap<>(Map.of("file", "out/a.txt", "roll-size", "1kb"));

        OfFiles(String type, Map<String, String> more) {
            this.type = type;
            settings.putAll(more);
        }

        @Override
        protected LogProvider newProvider() {
            return ofType(type, settings, home);
        }

        @Override
        protected String stored() throws IOException {
            Charset charset = settings.containsKey("layout") ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
            StringBuilder all = new StringBuilder();
            for (Path file : Outside.files(home.resolve("out"), ".txt")) {
                all.append(Files.readString(file, charset));
            }
            return all.toString();
        }

        @Override
        protected boolean keepsEvents() {
            return !settings.containsKey("content");
        }

        @Override
        protected boolean keepsRecords() {
            return !keepsEvents() || type.equals("jsonl");
        }
    }

    @Nested
    class OfCsvEvents extends OfFiles {
        OfCsvEvents() {
            super("text", Map.of());
        }
    }

    @Nested
    class OfCsvRecords extends OfFiles {
        OfCsvRecords() {
            super("text", Map.of("content", "records"));
        }
    }

    @Nested
    class OfSsisText extends OfFiles {
        OfSsisText() {
            super("text", Map.of("layout", "ssis"));
        }
    }

    @Nested
    class OfXmlEvents extends OfFiles {
        OfXmlEvents() {
            super("xml", Map.of());
        }
    }

    @Nested
    class OfXmlRecords extends OfFiles {
        OfXmlRecords() {
            super("xml", Map.of("content", "records"));
        }
    }

    @Nested
    class OfJsonLines extends OfFiles {
        OfJsonLines() {
            super("jsonl", Map.of());
        }
    }

    abstract class OfRsyslog extends LogProviderContract {
        Rsyslog server;

        @AfterEach
        void stop() {
            if (server != null) {
                server.close();
            }
        }

        @Override
        protected String stored() throws IOException {
            return server.lines().toString();
        }

        LogProvider provider(String type, String protocol) throws IOException {
            server = server == null ? new Rsyslog(home, protocol) : server;
            return ofType(type, server.settings(), home);
        }
    }

    @Nested
    class OfSyslogOnTcp extends OfRsyslog {
        @Override
        protected LogProvider newProvider() throws IOException {
            return provider("syslog", "tcp");
        }
    }

    @Nested
    class OfEventLogOnUdp extends OfRsyslog {
        @Override
        protected LogProvider newProvider() throws IOException {
            return provider("eventlog", "udp");
        }
    }

    @Nested
    class OfSlf4j extends LogProviderContract {
        private final Logged logged = new Logged();

        @Override
        protected LogProvider newProvider() {
            return ofType("slf4j", logged.settings(), home);
        }

        @Override
        protected String stored() {
            return logged.lines.toString();
        }
    }

    @Nested
    class OfTrace extends LogProviderContract {
        private final Recording recording = new Recording();

        @BeforeEach
        void start() {
            recording.start();
        }

        @AfterEach
        void stop() {
            recording.close();
        }

        @Override
        protected LogProvider newProvider() {
            return ofType("trace", Map.of(), home);
        }

        @Override
        protected String stored() throws IOException {
            Path file = Files.createTempFile(home, "dump", ".jfr");
            recording.dump(file);
            return RecordingFile.readAllEvents(file).stream()
                    .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                    .map(event -> event.getString("sourceName") + event.getString("message"))
                    .toList()
                    .toString();
        }
    }
}
