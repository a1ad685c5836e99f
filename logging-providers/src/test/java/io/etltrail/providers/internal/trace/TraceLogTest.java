package io.etltrail.providers.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.providers.internal.Outside;
import io.etltrail.testing.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceLogTest {

    /** Exits without closing its trail. */
    static final class Careless {
        public static void main(String[] arguments) {
            EtlTrail trail = EtlTrail.builder()
                    .home(Path.of(arguments[0]))
                    .log("trace", "trace", Map.of("file", "a.jfr"))
                    .open();
            trail.run("job", run -> {});
        }
    }

    @Test
    void anExitWritesTheRecording(@TempDir Path home) throws IOException {
        try (Child child = Child.java(home, Careless.class, home)) {
            child.awaitSuccess();
        }
        assertThat(RecordingFile.readAllEvents(Outside.files(home, ".jfr").get(0)))
                .filteredOn(event -> event.getEventType().getName().equals("io.etltrail.Run"))
                .extracting(event -> event.getString("job"))
                .containsExactly("job");
    }
}
