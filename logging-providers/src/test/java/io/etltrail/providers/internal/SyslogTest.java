package io.etltrail.providers.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.EtlTrail;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyslogTest {

    @TempDir
    Path home;

    @Test
    void cutsBetweenCharactersAndReconnectsWithoutLoss() throws Exception {
        try (Rsyslog server = new Rsyslog(home, "tcp")) {
            Map<String, String> settings = new HashMap<>(server.settings());
            settings.putAll(Map.of("max-size", "480", "facility", "LOCAL3"));
            try (EtlTrail trail = EtlTrail.builder()
                    .home(home)
                    .application("my app")
                    .log("sys", "syslog", settings)
                    .events(events -> events.event("OnInformation"))
                    .open()) {
                trail.run(
                        "a\"]\\",
                        run -> IntStream.range(0, 4)
                                .forEach(shift -> run.info("x".repeat(shift) + "\uD83D\uDE00".repeat(500))));
                await().until(() -> server.lines().size() == 4);
                assertThat(server.lines()).allSatisfy(line -> {
                    assertThat(line)
                            .contains("|local3.info|", "|my_app|", "source_name=\"a\\\"\\]\\\\\"")
                            .endsWith("\uD83D\uDE00");
                    assertThat(line.getBytes(StandardCharsets.UTF_8).length).isBetween(400, 480);
                });
                server.close();
                server.start();
                trail.run("later", run -> run.info("after the restart"));
                await().until(() -> server.lines().toString().contains("after the restart"));
            }
        }
    }
}
