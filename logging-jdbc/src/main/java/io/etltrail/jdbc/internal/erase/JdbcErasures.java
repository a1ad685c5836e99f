package io.etltrail.jdbc.internal.erase;

import io.etltrail.Erasure;
import io.etltrail.ErasureReport;
import io.etltrail.Resolution;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.Text;
import io.etltrail.internal.store.ErasureRule;
import io.etltrail.internal.store.ErasureStore;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.resolve.FailureJudge;
import io.etltrail.jdbc.internal.resolve.Resolutions;
import io.etltrail.jdbc.internal.resolve.Verdict;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.write.RefusedEntries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.ToIntFunction;

/**
 * Carries out erasures in the store. Each is one transaction, which also adds a row to {@code etl_erasure}. The counts
 * of steps do not change.
 */
public final class JdbcErasures implements ErasureStore {
    private static final int MOST_NAMED = 10;

    private final Database database;

    public JdbcErasures(Database database) {
        this.database = database;
    }

    @Override
    public long reached(UUID journal) {
        return database.call(
                Database.Access.READ,
                session -> session.number(
                                "SELECT reached FROM ${s}etl_cursor WHERE journal_id = ? AND log_name = 'store'",
                                journal)
                        .orElse(0L));
    }

    @Override
    public ErasureReport erase(Erasure erasure, ToIntFunction<ErasureRule> inJournals) {
        // Not under the database's lock, so that waiting for the journals does not block this process's jobs.
        return database.callConcurrently(
                erasure.isDryRun() ? Database.Access.READ : Database.Access.MANAGE,
                session -> erase(session, erasure, inJournals));
    }

    private static ErasureReport erase(Session session, Erasure erasure, ToIntFunction<ErasureRule> inJournals) {
        RecordSearch records = new RecordSearch(session, erasure);
        ErasurePlan plan = new ErasurePlan(session, erasure, records);
        ErasureRule rule = plan.rule();
        KeptInputSearch inputs = new KeptInputSearch(session, rule);
        List<StoredText> texts = plan.texts().stream()
                .filter(text -> !text.text().equals(text.cleaned().apply(rule)))
                .toList();
        List<String> notReached = notReached(session, records, inputs);
        ErasureReport report = new ErasureReport(
                records.erased().stream()
                        .map(FoundRecord::kind)
                        .distinct()
                        .sorted()
                        .toList(),
                records.erased().size(),
                inputs.dropped().size(),
                texts.size(),
                erasure.isDryRun() ? 0 : inJournals.applyAsInt(rule),
                notReached);
        if (erasure.isDryRun()) {
            return report;
        }
        if (session.dialect() == Dialect.SQLITE) {
            SqliteFileWipe.zeroWhatIsDeleted(session);
        }
        session.transaction(() -> {
            Map<FailureId, Verdict> before = new FailureJudge().judge(session, records.failuresThatStay());
            deleteRows(session, records, inputs);
            keepClosed(session, before, operatorOf(erasure));
            texts.forEach(text -> text.save().accept(text.cleaned().apply(rule)));
            RefusedEntries.rewrite(session, rule::apply);
            leaveTrace(session, erasure, report);
        });
        if (session.dialect() == Dialect.SQLITE) {
            SqliteFileWipe.wipe(session).ifPresent(notReached::add);
        } else {
            notReached.add(
                    "The server's own files and transaction log, until it reuses their space, and its replicas.");
        }
        return report;
    }

    /** Stores a resolution for each failure that would become unresolved again because its later outcome was erased. */
    private static void keepClosed(Session session, Map<FailureId, Verdict> before, String operator) {
        Resolution byErasure = new Resolution(
                Resolution.How.BY_HAND, Instant.now(), null, null, operator, "A later outcome of its key was erased.");
        Map<FailureId, Resolution> resolutions = new HashMap<>();
        new FailureJudge().judge(session, before.keySet()).forEach((id, now) -> {
            Verdict was = Objects.requireNonNull(before.get(id));
            if (now.isOpen() && !was.isOpen()) {
                resolutions.put(id, Objects.requireNonNullElse(was.resolution(), byErasure));
            }
        });
        Resolutions.add(session, resolutions);
    }

    private static String operatorOf(Erasure erasure) {
        return Text.fit(Objects.requireNonNullElse(erasure.operator(), Jvm.OPERATOR), Text.NAME_LIMIT);
    }

    private static void deleteRows(Session session, RecordSearch records, KeptInputSearch inputs) {
        List<FailureId> failures = records.erased().stream()
                .flatMap(record -> record.failureId().stream())
                .toList();
        for (String table : Resolutions.TABLES) {
            session.batch(
                    "DELETE FROM ${s}" + table + " WHERE detail_id = ? AND record_position = ?",
                    failures,
                    (delete, id) -> session.bindAll(delete, id.detailId(), id.position()));
        }
        session.batch(
                "DELETE FROM ${s}etl_kept_input WHERE detail_id = ? AND record_position = ?",
                inputs.dropped(),
                (delete, input) -> session.bindAll(delete, input.detailId(), input.position()));
        records.erased().forEach(record -> deleteRow(session, record));
    }

    /** Deletes a record's row. On PostgreSQL, a success can be found by index only through its generation and key. */
    private static void deleteRow(Session session, FoundRecord record) {
        FoundRecord.Place place = record.place();
        if (place == null) {
            return;
        }
        String where = " WHERE detail_id = " + place.detailId() + " AND slot = " + place.slot();
        if (place.generation() == Generations.FIXED || !Generations.haveOwnTable(session.sql())) {
            session.update("DELETE FROM ${s}etl_record_log" + where);
            return;
        }
        String delete = "DELETE FROM ${s}etl_success_log" + where + " AND ${inGeneration:" + place.generation() + "}";
        int deleted = record.key() == null ? 0 : session.update(delete + " AND record_key = ?", record.key());
        // Try again without the key. One that was cut to fit the database's encoding does not match when it is read
        // back.
        if (deleted > 0 || session.update(delete) > 0) {
            new Generations(session).add(place.detailId(), false, place.generation(), -1);
        }
    }

    /**
     * Records that an erasure took place. It stores no hash of the value, because a short value could be guessed from
     * that.
     */
    private static void leaveTrace(Session session, Erasure erasure, ErasureReport report) {
        session.update(
                "INSERT INTO ${s}etl_erasure (erased_at, operator, computer, record_kinds, attribute_name, records,"
                        + " kept_inputs, texts, journal_segments) VALUES (${utcNow}, ?, ?, ?, ?, ?, ?, ?, ?)",
                FreeText.of(operatorOf(erasure), Text.NAME_LIMIT),
                FreeText.of(Jvm.COMPUTER, Text.NAME_LIMIT),
                FreeText.of(report.kinds().isEmpty() ? erasure.kind() : String.join(", ", report.kinds())),
                FreeText.of(erasure.attribute(), Text.NAME_LIMIT),
                report.records(),
                report.keptInputs(),
                report.texts(),
                report.journalSegments());
    }

    private static List<String> notReached(Session session, RecordSearch records, KeptInputSearch inputs) {
        Set<String> running = new TreeSet<>();
        Set<String> computers = new TreeSet<>();
        records.erased().stream()
                .map(FoundRecord::runId)
                .distinct()
                .forEach(run -> session.each(
                        "SELECT master_id, status, computer FROM ${s}etl_run_log WHERE run_id = ?",
                        row -> {
                            if (row.text("status").equals("RUNNING")) {
                                running.add(Long.toString(row.number("master_id")));
                            }
                            computers.add(Objects.requireNonNullElse(row.optionalText("computer"), ""));
                        },
                        run));
        computers.removeAll(List.of("", Jvm.COMPUTER));
        List<String> places = new ArrayList<>();
        add(
                places,
                "Records of other kinds with the same value",
                records.namesakes().stream()
                        .filter(record -> !record.isUnreadableLine())
                        .map(FoundRecord::kind)
                        .distinct()
                        .sorted()
                        .toList());
        add(places, "Unreadable lines that may be about it, which you can erase one by one", inputs.doubtfulLines());
        add(places, "What these runs, which have not ended, may yet log of it", List.copyOf(running));
        add(places, "The journals on these computers, which logged it. Erase there too", List.copyOf(computers));
        return places;
    }

    private static void add(List<String> places, String what, List<String> names) {
        if (!names.isEmpty()) {
            places.add(what + ": " + Text.firstFew(names, MOST_NAMED, name -> name) + ".");
        }
    }
}
