package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.Step;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.resolve.FailureJudge;
import io.etltrail.jdbc.internal.resolve.Verdict;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Session;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A few keys are looked up in the whole log, and many in the runs of their step. The verdicts must be the same. */
class KeySearchTest extends OnEachDatabase {

    private static final int MANY_KEYS = 150;

    private final HandClock time = new HandClock();

    @Test
    void aFailureHasTheSameVerdictAloneAsInAWalkInWhateverOrderTheRunsArrived() {
        Random random = new Random(19);
        Instant start = time.instant();
        try (EtlTrail trail = builder().clock(time.clock()).open()) {
            trail.run(
                    "nightly",
                    run -> run.step(
                            "load",
                            step -> IntStream.range(0, MANY_KEYS)
                                    .forEach(key -> step.record("wide" + key).rejected("E1", "no"))));
            for (int night = 1; night <= 30; night++) {
                // Some journals come late.
                time.set(start.plusSeconds(1_000 + night * 60 - (random.nextInt(4) == 0 ? random.nextInt(900) : 0)));
                trail.run(
                        random.nextInt(5) == 0 ? "other" : "nightly",
                        run -> run.step(
                                "load",
                                step -> random.ints(5, 0, 20)
                                        .forEach(key -> log(step, "key" + key, random.nextInt(5)))));
            }
        }

        try (Session session = new Database(storeSettings()).open(Database.Access.READ)) {
            List<FailureId> all = session.list(
                    "SELECT detail_id, record_position FROM ${s}etl_record_log WHERE slot < 0 ORDER BY detail_id, slot",
                    row -> new FailureId(row.integer("detail_id"), row.number("record_position")));
            FailureJudge walk = new FailureJudge();
            walk.judge(session, all.subList(0, MANY_KEYS));
            Map<FailureId, Verdict> inWalk = walk.judge(session, all.subList(MANY_KEYS, all.size()));

            assertThat(inWalk.values())
                    .anyMatch(Verdict::isOpen)
                    .anyMatch(verdict -> verdict.resolution() != null)
                    .anyMatch(verdict -> verdict.successor() != null);
            inWalk.forEach((id, verdict) ->
                    assertThat(new FailureJudge().judge(session, List.of(id))).containsEntry(id, verdict));
        }
    }

    @Test
    void aKeyWithTooManyOutcomesToLookUpIsStillResolved() {
        try (EtlTrail trail = builder().clock(time.clock()).open()) {
            trail.run(
                    "other",
                    run -> run.step(
                            "load",
                            step -> IntStream.range(0, 1_500)
                                    .forEach(each -> step.record("key").rejected("E1", "no"))));
            trail.run(
                    "nightly",
                    run -> run.step("load", step -> step.record("key").rejected("E1", "no")));
            trail.run(
                    "nightly",
                    run -> run.step("load", step -> step.record("key").inserted()));
        }

        try (Session session = new Database(storeSettings()).open(Database.Access.READ)) {
            assertThat(new FailureJudge()
                            .judge(session, List.of(new FailureId(2, 1)))
                            .values())
                    .singleElement()
                    .extracting("resolution.masterId")
                    .isEqualTo(3);
        }
    }

    private static void log(Step step, String key, int choice) {
        switch (choice) {
            case 0 -> step.record(key).inserted();
            case 1 -> step.record(key).filtered();
            default -> step.record(key).rejected("E1", "no");
        }
    }
}
