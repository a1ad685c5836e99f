package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.RecordLog;
import io.etltrail.Step;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.LogReader;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.repair.Repair;
import io.etltrail.testing.Db;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The setting acts before the store, so one database is enough. */
class StoreFailuresOnlyTest {

    @TempDir
    Path folder;

    @Test
    void theStoreAnswersAsInFailuresOnlyMode() throws Exception {
        List<String> expected = answers("a", EtlTrail.builder().records(records -> records.failuresOnly(true)));
        assertThat(answers("b", EtlTrail.builder().storeFailuresOnly(true))).isEqualTo(expected);
        assertThat(answers("c", EtlTrail.builder())).isNotEqualTo(expected);
    }

    private List<String> answers(String name, EtlTrailBuilder builder) throws Exception {
        Path home = folder.resolve(name);
        Random random = new Random(20);
        List<String> answers = new ArrayList<>();
        HandClock time = new HandClock();
        try (EtlTrail trail = builder.home(home)
                        .clock(time.clock())
                        .records(records -> records.keepFailed(true))
                        .open();
                LogReader log = LogReader.open(trail)) {
            for (int night = 0; night < 4; night++) {
                time.pass(Duration.ofHours(1));
                trail.run("import", run -> run.step("load", step -> load(step, random)));
            }
            time.pass(Duration.ofHours(1));
            trail.run(
                    "repair",
                    run -> run.step("again", step -> {
                        try (var attempts = Repair.of(
                                                trail,
                                                FailureFilter.ofJob("import").withStep("load"),
                                                Map.class)
                                        .start(step);
                                Chunk chunk = step.chunk()) {
                            for (var each = attempts.next(); each != null; each = attempts.next()) {
                                each.record(chunk).inserted();
                            }
                            chunk.commit(() -> {});
                        }
                    }));
            log.failures(FailureFilter.ofJob(null)).stream()
                    .forEach(failure -> answers.add(failure.key() + " " + Phrases.resolution(failure)));
            answers.add(log.gapsOfJob("import").toString().replaceAll("[0-9a-f-]{36}", ""));
        }
        Db store = Db.embedded(home);
        answers.addAll(store.rows(
                "SELECT rows_inserted, rows_filtered, rows_rejected, log_complete FROM etl_runs ORDER BY master_id"));
        answers.addAll(store.rows(
                "SELECT job_name, record_key, outcome FROM etl_records ORDER BY master_id, record_position"));
        assertThat(answers)
                .anyMatch(answer -> answer.endsWith("loaded by run 4"))
                .anyMatch(answer -> answer.matches("repair.*INSERTED"));
        return answers;
    }

    private static void load(Step step, Random random) {
        try (Chunk chunk = step.chunk()) {
            for (int i = 0; i < 30; i++) {
                String key = "K" + random.nextInt(40);
                RecordLog record = (i % 2 == 0 ? step.record(key) : chunk.record(key)).input(Map.of("id", key));
                switch (random.nextInt(3)) {
                    case 0 -> record.rejected("E1", "no");
                    case 1 -> record.filtered();
                    default -> record.inserted();
                }
            }
            chunk.commit(() -> {});
        }
    }
}
