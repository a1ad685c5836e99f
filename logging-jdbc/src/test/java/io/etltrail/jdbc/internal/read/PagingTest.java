package io.etltrail.jdbc.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.SchemaMode;
import io.etltrail.Status;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.StoreSettings;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pages, laid end to end, are what the view gives when it is sorted whole. */
class PagingTest {

    @TempDir
    Path home;

    @ParameterizedTest
    @EnumSource
    void pagesOfRunsAndRecordsMissNothingAndRepeatNothing(Product product) {
        Db db = product.newDatabase(home);
        fill(db);
        try (Session session = read(db)) {
            Runs runs = new Runs(session);
            assertRuns(db, runs, RunFilter.ofJob(null), "1 = 1");
            assertRuns(db, runs, RunFilter.ofJob("both"), "job_name = 'both'");
            assertThat(runs.jobs()).containsExactly("Both", "both", "procedure");
            assertRuns(db, runs, RunFilter.ofSuccesses("Both"), "job_name = 'Both' AND status = 'SUCCEEDED'");
            assertRuns(db, runs, RunFilter.ofJob("procedure"), "job_name = 'procedure'");
            assertRuns(db, runs, new RunFilter(null, Set.of(Status.FAILED), null, null, true), "status = 'FAILED'");
            assertRuns(
                    db,
                    runs,
                    new RunFilter(null, Set.of(Status.UNRESPONSIVE), null, null, false),
                    "status = 'UNRESPONSIVE'");
            assertThatThrownBy(() -> runs.requireJob("procedur")).hasMessageContaining("Did you mean 'procedure'?");
            assertThat(runs.masterIdsAbove(0, 2)).hasSize(2).isSortedAccordingTo((a, b) -> b - a);

            Records records = new Records(session);
            List<RecordInfo> history =
                    all(last -> records.historyPage("K", null, last == null ? null : last.place(), 3));
            assertThat(history).doesNotHaveDuplicates().hasSize((int)
                    db.number("SELECT COUNT(*) FROM etl_records WHERE record_key = 'K'"));
            assertThat(records.history("K", "both", 100))
                    .extracting(RecordInfo::endedAt)
                    .isNotEmpty()
                    .isSorted();

            RunInfo run = runs.resolve("last", "Both");
            List<RecordInfo> failures = all(last -> {
                List<RecordInfo> page = new ArrayList<>();
                Place after = last == null ? null : Place.parse(last.place().toString());
                records.failures(run, after, record -> page.add(record) && page.size() < 2);
                return page;
            });
            assertThat(failures).extracting(RecordInfo::key).containsExactly("K", "K", "R", "K", "K", "R");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRunOfPlainSqlStaysFirstWhenOlderRunsArriveAfterIt(Product product) {
        Db db = product.newDatabase(home);
        logAt(db, "2026-01-10T12:00:00Z").close();
        db.execute(
                "INSERT INTO ProcessLogMaster (process_master_name, datetime_start) VALUES ('newest', '2026-01-12 08:00:00')");
        db.execute("INSERT INTO ProcessLogMaster (process_master_name, datetime_start) VALUES "
                + String.join(", ", Collections.nCopies(1_000, "('imported', '2019-01-01 08:00:00')")));
        try (EtlTrail trail = logAt(db, "2026-01-10T12:00:00Z")) {
            trail.run("late", run -> {});
        }
        try (Session session = read(db)) {
            assertThat(new Runs(session).resolve("last", null).job()).isEqualTo("newest");
        }
    }

    private EtlTrail logAt(Db db, String time) {
        return EtlTrail.builder()
                .home(home)
                .jdbc(db.url(), db.user(), db.password())
                .clock(Clock.fixed(Instant.parse(time), ZoneOffset.UTC))
                .open();
    }

    private Session read(Db db) {
        return new Database(new StoreSettings(home, db.url(), db.user(), db.password(), null, SchemaMode.VALIDATE))
                .open(Database.Access.READ);
    }

    /** Runs that arrive out of order and share their starts, among rows of plain SQL, some with no start. */
    private void fill(Db db) {
        Random random = new Random(8);
        for (int day : new int[] {12, 10, 14}) {
            try (EtlTrail trail = logAt(db, "2026-01-" + day + "T12:00:00Z")) {
                for (int i = 0; i < 5; i++) {
                    Run run = trail.job(i % 2 == 0 ? "both" : "Both").start();
                    reject(run);
                    reject(run);
                    if (random.nextInt(3) > 0) {
                        run.succeed();
                    }
                    run.close();
                }
            }
            for (int i = 0; i < 5; i++) {
                String start = i == 0 ? "NULL" : "'2026-01-1" + random.nextInt(6) + " 08:00:00'";
                db.execute(
                        "INSERT INTO ProcessLogMaster (process_master_name, datetime_start, complete, success) VALUES ('"
                                + (random.nextBoolean() ? "both" : "procedure") + "', " + start + ", 1, " + i % 2
                                + ")");
            }
        }
        db.execute(
                "DELETE FROM ProcessLogMaster WHERE process_log_master_id = 3",
                "UPDATE etl_run_log SET status = 'RUNNING', journal_id = 'dead' WHERE master_id = 1");
    }

    private static void reject(Run run) {
        run.step("load", step -> {
            try (Chunk chunk = step.chunk()) {
                chunk.record("R").inserted();
                chunk.record("K").rejected("E1", "no");
                chunk.record("K").rejected("E1", "no");
            }
        });
    }

    private static void assertRuns(Db db, Runs runs, RunFilter filter, String condition) {
        List<RunInfo> paged = all(last -> runs.page(filter, last, 2));
        assertThat(paged)
                .extracting(run -> Integer.toString(run.masterId()))
                .isNotEmpty()
                .isEqualTo(db.rows("SELECT master_id FROM etl_runs WHERE " + condition
                        + " ORDER BY CASE WHEN started_at IS NULL THEN 1 ELSE 0 END, started_at DESC, master_id DESC"));
    }

    private static <T> List<T> all(Function<T, List<T>> pageAfter) {
        List<T> all = new ArrayList<>();
        for (List<T> page = pageAfter.apply(null);
                !page.isEmpty() && all.size() < 500;
                page = pageAfter.apply(all.get(all.size() - 1))) {
            all.addAll(page);
        }
        return all;
    }
}
