package io.etltrail.providers.internal.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.Health;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Wine keeps no events but prints each call, and {@code .ci/wine} checks what it prints. */
@EnabledIfSystemProperty(named = "wine", matches = "true", disabledReason = "it would write to a real Application log")
class WindowsLogTest {

    @Test
    void theApplicationLogTakesEventsOfEachLevel(@TempDir Path home) {
        try (EtlTrail trail = EtlTrail.builder()
                .home(home)
                .log("a", "eventlog", Map.of("source", "Nightly"))
                .open()) {
            trail.run("job", run -> {
                run.warning("late in Z\u00fcrich");
                run.error(new IllegalStateException("it broke"));
                run.event("OnInformation", "with data", 7, new byte[10_000]);
            });
            trail.flush();
            Health.Log log = trail.health().logs().get(1);
            assertThat(log.destination()).isEqualTo("the Windows Application log, source Nightly");
            assertThat(log.fault()).isNull();
            assertThat(log.dropped()).isZero();
        }
    }
}
