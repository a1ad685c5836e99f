package io.etltrail.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import java.time.Duration;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class ShutdownTest extends FaultTest {

    private static final long HANGS = 3_600_000;

    @Test
    void sigtermKeepsItsLimitWhileAProviderHangsAndTheOtherLogsAreWhole() {
        try (Child job = new Loader("job", 9_000)
                .with("provider.sleeps", HANGS)
                .with("pause", 5_000)
                .start(folder)) {
            job.awaitOutput("paused at 5000.").signal("TERM");

            assertThat(job.awaitExit(Duration.ofSeconds(20))).isEqualTo(143);
            assertThat(job.output()).contains("Not all has reached the log 'sleepy'");
        }
        assertThat(Db.embedded(home()).row("SELECT status, (SELECT COUNT(*) FROM etl_records) FROM etl_runs"))
                .isEqualTo("ABANDONED|5000");
    }

    @Test
    void aJobThatAGracefulShutdownLetsRunPastThatLimitIsStillDelivered() throws InterruptedException {
        Assumptions.assumeTrue(Scale.LONG, "it outlasts the limit of 20 seconds");
        try (Child job = new Loader("job", 9_000)
                .with("graceful", true)
                .with("pause", 5_000)
                .start(folder)) {
            job.awaitOutput("paused at 5000.").signal("TERM");
            Thread.sleep(22_000);
            job.tell("");

            assertThat(job.awaitExit()).isEqualTo(143);
            assertThat(job.output()).doesNotContain("Not all has reached");
        }
        assertWhole(Db.embedded(home()), 1, 9_000);
        assertThat(home().resolve("journal")).isEmptyDirectory();
    }

    @Test
    void aNormalExitWaitsForALogThatIsSlowButWorks() {
        String output = new Loader("job", 60_000)
                .with("provider.sleeps", Scale.LONG ? 12_000 : 1_000)
                .start(folder)
                .awaitSuccess();

        assertThat(output).doesNotContain("Not all has reached");
        assertThat(home().resolve("journal")).isEmptyDirectory();
    }

    @Test
    void aNormalExitGivesUpOnALogThatHangs() {
        Assumptions.assumeTrue(Scale.LONG, "it takes half a minute");

        String output = new Loader("job", 60_000)
                .with("provider.sleeps", HANGS)
                .start(folder)
                .awaitSuccess();

        assertThat(output).contains("Not all has reached the log 'sleepy'");
        assertWhole(Db.embedded(home()), 1, 60_000);
    }
}
