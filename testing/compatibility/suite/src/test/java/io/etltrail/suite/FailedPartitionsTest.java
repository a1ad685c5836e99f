package io.etltrail.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.query.LogReader;
import io.etltrail.query.RunDetails;
import io.etltrail.query.StepFailure;
import io.etltrail.query.internal.format.StepOutline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.flow.Flow;

/** What the reader makes of a real job whose partitions are flows of two steps. */
class FailedPartitionsTest extends BenchTest {

    @Test
    void eachErrorIsToldOnceWithThePartitionsInWhichItArose() throws Exception {
        Map<Integer, String> errors = Map.of(2, "the disk is full", 4, "the disk is full", 5, "no such meter");
        AtomicInteger writes = new AtomicInteger();
        Flow flow = new FlowBuilder<Flow>("flow")
                .start(bench.tasklet("read", () -> {}))
                .next(bench.tasklet("write", () -> {
                    String error = errors.get(writes.incrementAndGet());
                    if (error != null) {
                        throw new IllegalStateException(error);
                    }
                }))
                .build();
        bench.run(bench.job(new Script()
                .manager(bench, 6)
                .step(bench.step("load").flow(flow).build())
                .build()));

        try (LogReader log = LogReader.open(bench.trail)) {
            RunDetails details = log.details(log.run("last"));
            StepOutline outline = new StepOutline(details.steps());
            List<StepFailure> failures = new ArrayList<>(details.otherFailures());
            failures.add(new StepFailure(details.run().progress().error(), details.stepsOfCause()));

            assertThat(failures.stream()
                            .map(failure -> failure.error() + " in "
                                    + failure.steps().stream()
                                            .map(step -> outline.nameOf(step).replaceAll("\\d", "N"))
                                            .toList()))
                    .containsExactlyInAnyOrder(
                            "IllegalStateException: the disk is full in [load:pN / write, load:pN / write]",
                            "IllegalStateException: no such meter in [load:pN / write]");
        }
    }
}
