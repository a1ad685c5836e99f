package io.etltrail.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.Step;

/** Draws jobs at random. -Djobs=N draws more, and -Dseed=N starts from the one that a failure names. */
class RandomJobsTest extends BenchTest {

    @OnEachEngine
    void theLogMatchesTheTarget(Engine engine) throws Exception {
        int first = Integer.getInteger("seed", 1);
        for (int seed = first; seed < first + Integer.getInteger("jobs", 60); seed++) {
            try {
                check(engine, seed);
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    private void check(Engine engine, int seed) throws Exception {
        Random random = new Random(seed * 7_919L);
        Script script = new Script();
        script.lines = random.nextInt(70);
        for (Set<Integer> trouble : List.of(
                script.unreadable,
                script.invalid,
                script.filtered,
                script.refused,
                script.flakyWrite,
                script.flakyProcess)) {
            int count = random.nextBoolean() ? random.nextInt(7) : 0;
            random.ints(count, 1, script.lines + 2).forEach(trouble::add);
        }
        for (Set<Integer> end : List.of(script.fatalWrite, script.fatalProcess, script.commitFails, script.stopAt)) {
            random.ints(random.nextInt(4) == 0 ? 1 : 0, 1, script.lines + 2).forEach(end::add);
        }
        StepPlan<?, ?> plan = script.plan(bench);
        plan.chunkSize = 1 + random.nextInt(12);
        plan.faultTolerant = random.nextInt(6) > 0;
        plan.skipLimit = random.nextInt(4) == 0 ? 1 + random.nextInt(5) : 1_000;
        plan.threads = random.nextInt(3) == 0;
        Step step = plan.on(engine);
        String name = "job" + seed;
        Job job = bench.job(name)
                .start(random.nextInt(3) == 0 ? script.partitioned(bench, step, 2 + random.nextInt(3)) : step)
                .build();

        bench.jdbc.execute("DELETE FROM target");
        JobExecution execution = bench.run(job);
        if (execution.getStatus() == BatchStatus.COMPLETED) {
            assertThat(bench.log("SELECT rows_read FROM etl_runs WHERE job_name = '" + name + "'"))
                    .as("every line has an outcome")
                    .containsExactly(Integer.toString(script.lines));
        }
        for (int restarts = 0; restarts < 2 && canRestart(execution); restarts++) {
            execution = bench.run(job);
        }
        bench.assertTruthful(name);
    }

    private static boolean canRestart(JobExecution execution) {
        return Set.of(BatchStatus.FAILED, BatchStatus.STOPPED).contains(execution.getStatus())
                && execution.getStepExecutions().stream().noneMatch(step -> step.getStatus() == BatchStatus.UNKNOWN);
    }
}
