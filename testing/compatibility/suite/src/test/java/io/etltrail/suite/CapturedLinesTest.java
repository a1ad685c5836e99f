package io.etltrail.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.CaptureLevel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;

/** Each of Batch's threads logs to the step that it works for. */
class CapturedLinesTest {
    private static final Logger LOG = LoggerFactory.getLogger("com.acme.Prices");

    @TempDir
    Path folder;

    @OnEachEngine
    void inAStepWithThreads(Engine engine) throws Exception {
        for (boolean observeSql : List.of(true, false)) {
            try (Bench bench = bench(observeSql)) {
                StepPlan<Script.Line, Script.Line> plan = logging(new Script().plan(bench), "load");
                plan.writer = items -> LOG.error("wrote");
                plan.threads = true;
                bench.run(bench.job(plan.on(engine)));
                assertThat(lines(bench, "OnWarning")).hasSize(100).containsOnly("load|com.acme.Prices: load");
                assertThat(lines(bench, "OnError")).isNotEmpty().containsOnly("load|com.acme.Prices: wrote");
            }
        }
    }

    @OnEachEngine
    void inPartitions(Engine engine) throws Exception {
        try (Bench bench = bench(true)) {
            Script script = new Script();
            bench.run(bench.job(
                    script.partitioned(bench, logging(script.plan(bench), null).on(engine), 4)));
            assertThat(lines(bench, "OnWarning").stream().distinct())
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 4)
                            .mapToObj(n -> "load:p" + n + "|com.acme.Prices: load:p" + n)
                            .toList());
        }
    }

    /** Has its processor log the given text, or else the name of Batch's current step. */
    private static <I> StepPlan<I, I> logging(StepPlan<I, I> plan, String text) {
        plan.processor = item -> {
            LOG.warn(
                    text != null
                            ? text
                            : StepSynchronizationManager.getContext().getStepName());
            return item;
        };
        return plan;
    }

    private Bench bench(boolean observeSql) throws Exception {
        return new Bench(
                Files.createDirectory(folder.resolve("observed-" + observeSql)),
                builder -> builder.capture(CaptureLevel.WARN).observeSql(observeSql));
    }

    private static List<String> lines(Bench bench, String event) {
        return bench.log(
                "SELECT source_name, message FROM etl_events WHERE data_code = 1000 AND event = '" + event + "'");
    }
}
