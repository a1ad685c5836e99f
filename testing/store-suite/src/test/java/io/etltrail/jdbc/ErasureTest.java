package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.Chunk;
import io.etltrail.Erasure;
import io.etltrail.ErasureReport;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailException;
import io.etltrail.FileForm;
import io.etltrail.Run;
import io.etltrail.Step;
import io.etltrail.internal.setup.HomeAdmin;
import io.etltrail.jdbc.internal.manage.StoreAdmin;
import io.etltrail.jdbc.internal.sql.SetAsideNotes;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.KeptInput;
import io.etltrail.query.LogReader;
import io.etltrail.query.RecordInfo;
import io.etltrail.repair.Repair;
import io.etltrail.repair.Resolver;
import io.etltrail.spi.Batch;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.testing.Product;
import io.etltrail.testing.Remains;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Kinds, and what an erasure removes and leaves. */
class ErasureTest extends OnEachDatabase {
    private static final String KEY = "CUST-0044";
    private static final String MAIL = "ann@example.com";

    @Test
    void aKeyOfTwoKindsHasTwoHistoriesAndIsErasedOneKindAtATime() {
        try (EtlTrail trail = builder().open()) {
            assertThatThrownBy(() -> trail.run("import", run -> {
                        run.step("customers", step -> {
                            step.record(44).rejected("E", "bad id 44");
                            step.record(440).rejected("E", "bad id 440");
                            step.warning("Customer 44 is odd, and so is 440. That took 44 ms.");
                        });
                        run.step("orders", step -> {
                            step.record(44).rejected("E", "bad id 44");
                            step.warning("Order 44 is odd.");
                            throw new IllegalStateException("bad id 44");
                        });
                    }))
                    .isInstanceOf(IllegalStateException.class);
            trail.flush();
            assertThat(this.<List<String>>read(log -> log.kindsOf("44", null))).containsExactly("customers", "orders");
            assertThat(this.<List<RecordInfo>>read(
                            log -> log.record("44", null, "orders").first(9)))
                    .extracting(RecordInfo::step)
                    .containsExactly("orders");

            assertThatThrownBy(() -> trail.erase(Erasure.ofKey("44")))
                    .isInstanceOf(EtlTrailException.class)
                    .hasMessageContaining("customers (1 rows), orders (1 rows)");
            assertThat(trail.erase(Erasure.ofKey("44").allKinds().dryRun()).records())
                    .isEqualTo(2);
            assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isEqualTo(3);
            assertThat(db.rows("SELECT records FROM etl_erasure")).isEmpty();

            ErasureReport report =
                    trail.erase(Erasure.ofKey("44").onlyKind("customers").by("Bea"));

            assertThat(report.notReached()).contains("Records of other kinds with the same value: orders.");
        }
        assertThat(db.rows("SELECT record_kind, record_key, error_message FROM etl_records"))
                .containsExactlyInAnyOrder("customers|440|bad id 440", "orders|44|bad id 44");
        assertThat(db.rows("SELECT message FROM etl_events WHERE event = 'OnWarning' ORDER BY event_id"))
                .containsExactly("Customer [erased] is odd, and so is 440. That took 44 ms.", "Order 44 is odd.");
        assertThat(db.row("SELECT error_message FROM etl_runs")).endsWith("bad id 44");
        assertThat(db.row("SELECT rows_rejected, log_complete FROM etl_runs")).isEqualTo("3|1");
        assertThat(db.row("SELECT operator, record_kinds, attribute_name, records, texts FROM etl_erasure"))
                .isEqualTo("Bea|customers|null|1|1");
    }

    @Test
    void theValueIsInNoTableAndNoFileWhileItsProcessGoesOnLogging() throws Exception {
        try (EtlTrail trail = builder().open()) {
            assertThatThrownBy(() -> trail.job("import")
                            .parameter("only", KEY)
                            .run(run -> run.step("load", step -> {
                                Loads.chunk(step, 300);
                                step.record(KEY).attribute("mail", MAIL).rejected("E", "Ann Smith has no country");
                                step.record("CUST-00445").rejected("E", "a duplicate of " + KEY);
                                step.warning("Mail to " + MAIL + " bounced.");
                                step.event("OnWarning", "A dump.", 0, KEY.getBytes(StandardCharsets.UTF_8));
                                throw new IllegalStateException("Ann Smith has no country");
                            })))
                    .isInstanceOf(IllegalStateException.class);
            trail.run("notify", run -> run.warning("Nobody answers for " + KEY + "."));
            Run open = trail.job("open").start();
            Step step = open.startStep("load");
            Chunk chunk = step.chunk();
            chunk.record("later").written();

            chunk.commit(() -> {
                ErasureReport report = trail.erase(Erasure.ofKey(KEY));
                assertThat(report.journalSegments()).isOne();
                assertThat(report.notReached()).noneMatch(place -> place.startsWith("The journal"));
            });

            assertThat(remains(MAIL)).isEmpty();
            assertThat(remains("Ann Smith")).isEmpty();
            assertThat(db.row("SELECT error_message FROM etl_records WHERE record_key = 'CUST-00445'"))
                    .isEqualTo("a duplicate of [erased]");
            trail.erase(Erasure.ofKey("CUST-00445"));
            assertThat(remains(KEY)).isEmpty();
            step.succeed();
            open.succeed();
        }
        assertThat(db.rows("SELECT status, rows_written, log_complete FROM etl_runs ORDER BY master_id"))
                .containsExactly("FAILED|300|1", "SUCCEEDED|null|1", "SUCCEEDED|1|1");
        assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isEqualTo(301);
    }

    @Test
    void aDeadJournalThatWaitsForAnotherLogLosesOnlyTheErasedRecord() throws Exception {
        Flaky other = new Flaky();
        try (EtlTrail trail = builder().log("other", other).open()) {
            trail.run(
                    "import",
                    run -> run.step("load", step -> {
                        for (String key : List.of("a", KEY, "b")) {
                            try (Chunk chunk = step.chunk()) {
                                chunk.record(key).written();
                                chunk.commit(() -> {});
                            }
                        }
                    }));
        }
        assertThat(remains(KEY)).contains("00000000.seg");

        ErasureReport report = new HomeAdmin(Loads.settings(db, home())).erase(Erasure.ofKey(KEY));

        assertThat(remains(KEY)).isEmpty();
        assertThat(report.notReached()).contains("The log 'other': a flaky place");
        other.isUp = true;
        builder().log("other", other).open().close();
        assertThat(other.keys).containsExactly("a", "b");
    }

    @Test
    void rowsThatAreSetAsideGoByAttributeAndTheRestCanStillBeSent() throws Exception {
        builder().open().close();
        Triggers.failWhen(db, "etl_record_log", "INSERT", "NEW.outcome = 'REJECTED'");
        try (EtlTrail trail = builder().open()) {
            trail.run(
                    "import",
                    run -> run.step("load", step -> {
                        step.record(1).attribute("mail", MAIL).rejected("E", "bad");
                        step.record(2).attribute("mail", "bob@example.com").rejected("E", "the twin of " + MAIL);
                        step.record(3).attribute("mail", MAIL).written();
                    }));
        }

        splitEachRefusedRow();

        assertThat(Loads.erase(db, home(), Erasure.ofAttribute("mail", MAIL))).isEqualTo(2);

        assertThat(remains(MAIL)).isEmpty();
        Triggers.drop(db, "etl_record_log", "INSERT");
        new StoreAdmin(storeSettings()).resendRefusedRows();
        assertThat(db.rows("SELECT record_key, error_message FROM etl_records"))
                .containsExactly("2|the twin of [erased]");
        assertThat(db.row("SELECT attribute_name, records FROM etl_erasure")).isEqualTo("mail|2");
    }

    @Test
    void erasingASuccessBringsNoOlderFailureBack() {
        try (EtlTrail trail = builder().open()) {
            trail.run(
                    "import",
                    run -> run.step("load", step -> {
                        step.record(1).rejected("E", "too early for attributes");
                        step.record(2).attribute("mail", "typo@example").rejected("E", "bad mail");
                        step.record(3).rejected("E", "still open");
                        step.record(4).attribute("mail", "typo@example").rejected("E", "bad mail");
                    }));
            trail.run(
                    "import",
                    run -> run.step("load", step -> {
                        step.record(1).attribute("mail", MAIL).written();
                        step.record(2).attribute("mail", MAIL).written();
                        step.record(4).attribute("mail", MAIL).rejected("E", "bad country");
                    }));

            trail.erase(Erasure.ofAttribute("mail", MAIL));
        }
        assertThat(this.<List<RecordInfo>>read(log ->
                        log.failures(FailureFilter.ofJob("import").unresolved()).first(9)))
                .extracting(RecordInfo::key)
                .containsExactly("3");
    }

    @Test
    void claimsNotesAndSuccessesThatWereOnlyCountedGoToo() throws Exception {
        try (EtlTrail trail = builder()
                .records(records -> records.keepFailed(true))
                .records("import", null, records -> records.failuresOnly(true))
                .open()) {
            trail.run(
                    "import",
                    run -> run.step("load", step -> {
                        step.record(KEY).written();
                        step.record(KEY).input(Map.of("id", KEY)).rejected("E", "no");
                        step.record("other").rejected("E", "no");
                    }));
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
                                each.record(chunk).rejected("E", "still no");
                            }
                        }
                    }));
            try (Resolver resolver = Resolver.open(trail);
                    LogReader log = LogReader.open(trail)) {
                resolver.resolve(log.unresolved("other"), "as for " + KEY);
            }

            assertThat(trail.erase(Erasure.ofKey(KEY)).records()).isEqualTo(2);

            assertThat(remains(KEY)).isEmpty();
        }
        assertThat(db.rows("SELECT note FROM etl_resolution")).containsExactly("as for [erased]");
        assertThat(db.rows("SELECT attempt FROM etl_claim WHERE record_position = 2"))
                .isEmpty();
    }

    @Test
    void whatWasDeletedOrChangedEarlierLeavesNoBytes() throws Exception {
        try (EtlTrail trail = builder().open()) {
            trail.run(
                    "import",
                    run -> run.step("load", step -> {
                        Loads.chunk(step, 2_000);
                        step.record(KEY).rejected("E", "long ago ".repeat(400) + KEY);
                    }));
        }
        db.execute("DELETE FROM etl_record_log", "DELETE FROM " + db.successTable(), "DELETE FROM etl_failed_key");

        assertThat(Loads.erase(db, home(), Erasure.ofKey(KEY))).isZero();

        assertThat(remains(KEY)).isEmpty();
    }

    @Test
    void aJournalThatTheStoreLacksIsNamedAndErasedAfterItsReplay() throws Exception {
        builder().open().close();
        Triggers.failWhen(db, "etl_cursor", "UPDATE", "NEW.reached > 0");
        try (EtlTrail trail = builder().open()) {
            trail.run("import", run -> run.step("load", step -> step.record(KEY).written()));
        }
        Triggers.drop(db, "etl_cursor", "UPDATE");
        HomeAdmin admin = new HomeAdmin(Loads.settings(db, home()));

        assertThat(admin.erase(Erasure.ofKey(KEY)).notReached())
                .anyMatch(place -> place.startsWith("The journal " + home()) && place.contains("etltrail replay"));
        admin.replay(false);

        assertThat(admin.erase(Erasure.ofKey(KEY)).records()).isOne();
        assertThat(remains(KEY)).isEmpty();
    }

    @Test
    void aLargeSqliteStoreIsNotWrittenAnewUnderARunningJob() throws Exception {
        assumeTrue(product == Product.SQLITE);
        try (EtlTrail trail = builder().open()) {
            Run run = trail.job("import").start();
            run.step("load", step -> step.record(KEY).written());
            trail.flush();
            db.execute("CREATE TABLE ballast AS SELECT zeroblob(101000000) AS content", "DROP TABLE ballast");

            assertThat(trail.erase(Erasure.ofKey(KEY)).notReached())
                    .anyMatch(place -> place.contains("a job is running"));
            assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isZero();
            assertThat(db.number("PRAGMA freelist_count")).isPositive();

            run.succeed();
            assertThat(trail.erase(Erasure.ofKey(KEY)).notReached()).noneMatch(place -> place.contains("unused space"));
            assertThat(remains(KEY)).isEmpty();
        }
    }

    @Test
    void anInputGoesForAValueAfterALineBreakAndAFilesColumnsStay() throws Exception {
        String key = "10-120";
        FileForm form = new FileForm(StandardCharsets.UTF_8, "", "\n", null, '"', List.of(), List.of("1-9", key));
        try (EtlTrail trail =
                builder().records(records -> records.keepFailed(true)).open()) {
            trail.run(
                    "import",
                    run -> run.step("load", step -> {
                        step.record(1).input(Map.of("note", "See\n" + key)).rejected("E", "no");
                        step.record(2).input("a line", form).rejected("E", "no");
                    }));

            assertThat(trail.erase(Erasure.ofKey(key)).keptInputs()).isOne();
        }
        assertThat(this.<List<FileForm>>read(
                        log -> log.inputsOf(log.record("2", null, null).first(1)).values().stream()
                                .map(KeptInput::file)
                                .toList()))
                .containsExactly(form);
    }

    /** As the writer does with an entry that is too large for one statement. */
    private void splitEachRefusedRow() {
        String insert =
                "INSERT INTO etl_refused (log_name, log_settings, journal_id, run_id, record_key, error_message,"
                        + " entry, refused_at) SELECT log_name, log_settings, journal_id, run_id, record_key, ";
        String first = "'" + SetAsideNotes.CONTINUED + "', SUBSTRING(entry, 1, 40)";
        String second = "error_message, SUBSTRING(entry, 41, 9999)";
        for (String id : db.rows("SELECT refused_id FROM etl_refused ORDER BY refused_id")) {
            String row = " FROM etl_refused WHERE refused_id = " + id;
            db.execute(insert + first + ", refused_at" + row, insert + second + ", refused_at" + row, "DELETE" + row);
        }
    }

    private Path home() {
        return folder.resolve("home");
    }

    private Set<String> remains(String value) throws Exception {
        return Remains.of(value, db, folder);
    }

    private static final class Flaky implements LogProvider {
        final List<String> keys = new CopyOnWriteArrayList<>();
        volatile boolean isUp;

        @Override
        public String destination() {
            return "a flaky place";
        }

        @Override
        public void write(Batch batch) throws IOException {
            if (!isUp) {
                throw new IOException("down");
            }
            batch.entries().forEach(entry -> {
                if (entry instanceof RecordsEntry records) {
                    records.rows().stream().map(RecordRow::key).forEach(keys::add);
                } else if (entry instanceof GapEntry) {
                    keys.add("a gap");
                }
            });
        }
    }
}
