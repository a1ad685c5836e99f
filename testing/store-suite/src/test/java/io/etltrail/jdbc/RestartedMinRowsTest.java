package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Step;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartedMinRowsTest extends OnEachDatabase {

    @Test
    void aLimitThatOnlyTheSumOfAnEarlierStepsAttemptsMeetsCannotBeChecked() {
        assertThat(warningsWith(40)).singleElement().asString().contains("min-rows could not be checked");
    }

    @Test
    void aLimitThatItsLastAttemptMeetsIsChecked() {
        assertThat(warningsWith(30)).isEmpty();
    }

    /** The step fails after 20 rows, completes with 30 in a restart, and is not part of the second restart. */
    private List<String> warningsWith(long minRows) {
        try (EtlTrail trail =
                builder().expect("job", null, expect -> expect.minRows(minRows)).open()) {
            trail.flush(); // Creating the schema may take longer than a restart waits for the store.
            Run first = trail.job("job").start();
            Step load = first.startStep("load");
            load.inserted(20);
            load.fail(new IllegalStateException());
            first.fail(new IllegalStateException());

            Run second = trail.job("job").restartOf(first.id()).start();
            second.step("load", step -> step.inserted(30));
            second.fail(new IllegalStateException());

            trail.job("job").restartOf(second.id()).run(run -> run.step("report", step -> {}));
        }
        return db.rows("SELECT message FROM etl_events WHERE event = 'OnWarning'");
    }
}
