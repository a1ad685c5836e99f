package io.etltrail.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Watermark;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.batch.Upsert;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;
import org.springframework.batch.infrastructure.item.database.Order;
import org.springframework.batch.infrastructure.item.database.builder.JdbcPagingItemReaderBuilder;

/** A delta load never leaves a source row behind. */
class DeltaLoadTest extends BenchTest {

    private final AtomicBoolean failsAt25 = new AtomicBoolean();
    private DeltaLoad<Long> load;

    @BeforeEach
    void fillTheSource() {
        bench.jdbc.execute("CREATE TABLE source AS SELECT x AS id, 1 AS amount, x AS changed FROM SYSTEM_RANGE(1, 50)");
        load = new DeltaLoad<>(
                "load",
                Watermark.of("source", 0, 0),
                () -> bench.jdbc.queryForObject("SELECT MAX(changed) FROM source", Long.class));
    }

    @OnEachEngine
    void aFailureARestartAndAnotherRunLoadEveryRow(Engine engine) throws Exception {
        bench.jdbc.execute("UPDATE source SET amount = -1 WHERE id = 7");
        failsAt25.set(true);
        Job job = bench.job(step(engine, 10));

        assertThat(bench.run(job, "monday", load).getStatus()).isEqualTo(BatchStatus.FAILED);
        bench.jdbc.execute("UPDATE source SET amount = 9, changed = 51 WHERE id = 3");
        assertThat(bench.run(job, "monday", load).getStatus()).isEqualTo(BatchStatus.COMPLETED);
        // Corrected behind the application's back, so that only a watermark that was held can find it.
        bench.jdbc.execute("UPDATE source SET amount = 7 WHERE id = 7");
        bench.run(job, "tuesday", load);

        assertLoaded();
        assertThat(history()).containsExactly("0|50|FAILED", "0|50|HELD", "0|51|ADVANCED");
    }

    @OnEachEngine
    void aCleanRestartAdvances(Engine engine) throws Exception {
        failsAt25.set(true);
        Job job = bench.job(step(engine, 10));

        bench.run(job, "monday", load);
        bench.jdbc.execute("UPDATE source SET amount = 9, changed = 51 WHERE id = 3");
        bench.run(job, "monday", load);
        bench.run(job, "tuesday", load);

        assertLoaded();
        assertThat(history()).containsExactly("0|50|FAILED", "0|50|ADVANCED", "50|51|ADVANCED");
    }

    @OnEachEngine
    void aReaderThatResumesByCountingHoldsTheWatermark(Engine engine) throws Exception {
        failsAt25.set(true);
        Job job = bench.job(step(engine, 100));

        bench.run(job, "monday", load);
        bench.jdbc.execute("UPDATE source SET amount = 9, changed = 51 WHERE id = 3");
        bench.run(job, "monday", load);
        assertThat(bench.jdbc.queryForList("SELECT id FROM target", int.class))
                .as("Batch itself skips a row")
                .doesNotContain(21);
        bench.run(job, "tuesday", load);

        assertLoaded();
    }

    @Test
    void aWindowWaitsForTheLaterStepsOfItsRun() throws Exception {
        AtomicBoolean mergeFails = new AtomicBoolean(true);
        Job job = bench.job("job")
                .start(step(Engine.TASKLET, 10))
                .next(bench.tasklet(
                        "merge", () -> assertThat(mergeFails.getAndSet(false)).isFalse()))
                .build();

        bench.run(job, "monday", load);
        bench.run(job, "monday", load);

        assertThat(history()).containsExactly("0|50|FAILED", "0|50|ADVANCED");
    }

    @OnEachEngine
    void aFailedStepThatTheRestartPassesOverHoldsTheWatermark(Engine engine) throws Exception {
        failsAt25.set(true);
        AtomicBoolean cleanUpFails = new AtomicBoolean(true);
        Job job = bench.job("job")
                .start(step(engine, 10))
                .on("FAILED")
                .to(bench.tasklet(
                        "clean-up",
                        () -> assertThat(cleanUpFails.getAndSet(false)).isFalse()))
                .end()
                .build();

        bench.run(job, "monday", load);
        bench.run(job, "monday", load);

        assertThat(bench.log("SELECT mark_value FROM etl_watermark")).containsExactly("0");
    }

    @OnEachEngine
    void aRestartDuringAnOutageOfTheStoreDoesNotLoseTheWindow(Engine engine) throws Exception {
        failsAt25.set(true);
        Job job = bench.job(step(engine, 10));
        bench.run(job, "monday", load);
        bench.jdbc.execute("UPDATE source SET amount = 9, changed = 51 WHERE id = 3");

        bench.store.execute("ALTER TABLE etl_watermark_history RENAME TO away");
        assertThat(bench.run(job, "monday", load).getStatus()).isEqualTo(BatchStatus.FAILED);
        bench.trail.flush();
        bench.store.execute(
                "ALTER TABLE away RENAME TO etl_watermark_history", "UPDATE etl_run_log SET restart_of = NULL");
        bench.run(job, "monday", load);
        bench.run(job, "tuesday", load);

        assertLoaded();
    }

    @Test
    void aWindowThatCannotBeFixedFailsTheStep() throws Exception {
        Job job = bench.job(step(Engine.TASKLET, 10));
        bench.jdbc.execute("ALTER TABLE source RENAME TO gone");

        assertThat(bench.run(job, "monday", load).getStatus()).isEqualTo(BatchStatus.FAILED);
        assertThat(bench.log("SELECT error_message FROM etl_steps").get(0))
                .contains("Cannot find the end of the window of 'source'");
    }

    private Step step(Engine engine, int pageSize) throws Exception {
        JdbcPagingItemReader<Script.Line> reader = new JdbcPagingItemReaderBuilder<Script.Line>()
                .name("source")
                .dataSource(bench.dataSource)
                .selectClause("id, amount")
                .fromClause("source")
                .whereClause("changed > :from AND changed <= :to")
                .sortKeys(Map.of("id", Order.ASCENDING))
                .pageSize(pageSize)
                .rowMapper((row, number) -> new Script.Line(row.getInt(1), row.getInt(2)))
                .build();
        reader.afterPropertiesSet();
        Upsert upsert = new Upsert(bench.dataSource, "target", List.of("id"), List.of("amount"));
        StepPlan<Script.Line, Script.Line> plan = bench.plan(reader, chunk -> {
            if (chunk.getItems().contains(new Script.Line(25, 1)) && failsAt25.getAndSet(false)) {
                throw new IllegalStateException("the target is down");
            }
            upsert.write(chunk);
        });
        plan.stepListeners.add(new StepExecutionListener() {
            @Override
            public void beforeStep(StepExecution execution) {
                ExecutionContext job = execution.getJobExecution().getExecutionContext();
                reader.setParameterValues(Map.of("from", job.get("source.from"), "to", job.get("source.to")));
            }
        });
        return plan.on(engine);
    }

    private void assertLoaded() {
        assertThat(bench.jdbc.queryForList("SELECT id, amount FROM source EXCEPT SELECT id, amount FROM target"))
                .isEmpty();
    }

    private List<String> history() {
        return bench.log("SELECT window_from, window_to, result FROM etl_watermark_history ORDER BY history_id");
    }
}
