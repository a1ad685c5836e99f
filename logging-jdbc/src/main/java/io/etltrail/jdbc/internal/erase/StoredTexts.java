package io.etltrail.jdbc.internal.erase;

import io.etltrail.Outcome;
import io.etltrail.internal.FileForms;
import io.etltrail.internal.store.ErasureRule.Owner;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Like;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads every column of the store that can mention a record, apart from the record's own row and its kept input. */
final class StoredTexts {
    /** The owner of texts that plain SQL wrote outside any run of ours. */
    private static final UUID NO_RUN = new UUID(0, 0);

    /**
     * A table with texts. Its alias in the queries is {@code c}.
     *
     * @param stepId an SQL expression for the id of the step that a row belongs to
     */
    private record Table(String name, String id, String masterId, String stepId) {}

    private static final Table RUNS = new Table("etl_run_log", "master_id", "master_id", "NULL");
    private static final Table STEPS = new Table("etl_step_log", "detail_id", "master_id", "c.step_id");
    private static final Table EVENTS = new Table("etl_event_log", "event_id", "master_id", "c.step_id");
    private static final Table MASTERS =
            new Table("ProcessLogMaster", "process_log_master_id", "process_log_master_id", "NULL");
    private static final Table DETAILS = new Table(
            "ProcessLogDetail",
            "process_log_detail_id",
            "process_log_master_id",
            "(SELECT t.step_id FROM ${s}etl_step_log t WHERE t.detail_id = c.process_log_detail_id)");

    private final Session session;
    private final @Nullable Integer masterId;
    private final String value;
    private final List<StoredText> texts = new ArrayList<>();

    private StoredTexts(Session session, @Nullable Integer masterId, String value) {
        this.session = session;
        this.masterId = masterId;
        this.value = value;
    }

    static List<StoredText> ofRun(Session session, int masterId) {
        return new StoredTexts(session, masterId, "").read();
    }

    /** Returns the texts of all runs that may contain the value. */
    static List<StoredText> containing(Session session, String value) {
        return new StoredTexts(session, null, value).read();
    }

    private List<StoredText> read() {
        for (Table table : List.of(RUNS, STEPS)) {
            plain(table, "error_message");
            plain(table, "exit_description");
        }
        plain(MASTERS, "error_description");
        plain(DETAILS, "error_description");
        namedValues("parameters");
        namedValues("attributes");
        messages();
        dataBytes();
        errorsOfRecords();
        notes();
        breaches("expected");
        breaches("actual");
        causesOfNotices();
        if (masterId == null) {
            fileHeaders();
        }
        return texts;
    }

    private void plain(Table table, String column) {
        each(table, column, "", row -> {
            Owner owner = owner(row);
            String text = row.text("content");
            return StoredText.plain(place(table, column, row), owner, text, update(table, column, row));
        });
    }

    private void namedValues(String column) {
        each(
                RUNS,
                column,
                "",
                row -> json(
                        place(RUNS, column, row),
                        owner(row),
                        row.text("content"),
                        name -> true,
                        update(RUNS, column, row)));
    }

    /** Reads the notes of resolutions. Many failures can share a note, so each distinct note is read once. */
    private void notes() {
        texts.addAll(session.list(
                "SELECT DISTINCT v.detail_id, v.note, r.run_id, t.step_id FROM ${s}etl_resolution v"
                        + " JOIN ${s}etl_step_log t ON t.detail_id = v.detail_id"
                        + " JOIN ${s}etl_run_log r ON r.master_id = t.master_id WHERE v.note IS NOT NULL AND "
                        + (masterId == null ? "v.note" + Like.CONDITION : "t.master_id = ?"),
                row -> {
                    Owner owner = owner(row);
                    int detailId = row.integer("detail_id");
                    String note = row.text("note");
                    return StoredText.plain(
                            List.of("etl_resolution", detailId, note),
                            owner,
                            note,
                            cleaned -> session.update(
                                    "UPDATE ${s}etl_resolution SET note = ? WHERE detail_id = ? AND note = ?",
                                    FreeText.of(cleaned),
                                    detailId,
                                    FreeText.of(note)));
                },
                searched()));
    }

    /** A breach can mention a record, because a user's own expectation may compare keys. */
    private void breaches(String column) {
        session.each(
                "SELECT b.*, b.scope_id AS step_id FROM ${s}etl_breach_log b"
                        + " JOIN ${s}etl_run_log r ON r.run_id = b.run_id WHERE "
                        + (masterId == null ? "b." + column + Like.CONDITION : "r.master_id = ?"),
                row -> {
                    Owner owner = owner(row);
                    String run = row.text("run_id");
                    int number = row.integer("breach_number");
                    String text = row.text(column);
                    texts.add(StoredText.plain(
                            List.of("etl_breach_log", column, owner.id(), number),
                            owner,
                            text,
                            cleaned -> session.update(
                                    "UPDATE ${s}etl_breach_log SET " + column
                                            + " = ? WHERE run_id = ? AND scope_id = ? AND breach_number = ?",
                                    FreeText.of(cleaned),
                                    run,
                                    owner.id(),
                                    number)));
                },
                searched());
    }

    /** A notice quotes its run's error until it is sent. */
    private void causesOfNotices() {
        texts.addAll(session.list(
                "SELECT n.notice_number, n.cause, n.run_id, NULL AS step_id FROM ${s}etl_notice n"
                        + " JOIN ${s}etl_run_log r ON r.run_id = n.run_id WHERE n.cause IS NOT NULL AND "
                        + (masterId == null ? "n.cause" + Like.CONDITION : "r.master_id = ?"),
                row -> {
                    Owner owner = owner(row);
                    long number = row.number("notice_number");
                    String cause = row.text("cause");
                    return StoredText.plain(
                            List.of("etl_notice", number),
                            owner,
                            cause,
                            cleaned -> session.update(
                                    "UPDATE ${s}etl_notice SET cause = ? WHERE notice_number = ? AND cause IS NOT NULL",
                                    FreeText.of(cleaned),
                                    number));
                },
                searched()));
    }

    private void fileHeaders() {
        session.each(
                "SELECT f.*, r.run_id, t.step_id FROM ${s}etl_file_form f"
                        + " JOIN ${s}etl_step_log t ON t.detail_id = f.detail_id"
                        + " JOIN ${s}etl_run_log r ON r.master_id = t.master_id",
                row -> {
                    int detailId = row.integer("detail_id");
                    long ref = row.number("form_ref");
                    texts.add(json(
                            List.of("etl_file_form", detailId, ref),
                            owner(row),
                            row.utf8("description"),
                            FileForms.HEADER::equals,
                            cleaned -> session.update(
                                    "UPDATE ${s}etl_file_form SET description = ? WHERE detail_id = ? AND form_ref = ?",
                                    String.valueOf(cleaned).getBytes(StandardCharsets.UTF_8),
                                    detailId,
                                    ref)));
                });
    }

    private static StoredText json(
            List<Object> place, Owner owner, String json, Predicate<String> isText, Consumer<@Nullable String> save) {
        Map<String, String> before = Json.read(json);
        return new StoredText(
                place,
                owner,
                json,
                rule -> {
                    Map<String, String> after = rule.values(owner, before, isText);
                    return after.equals(before) ? json : Json.write(after);
                },
                save);
    }

    private void messages() {
        each(EVENTS, "message", "c.event, c.data_code, ", row -> {
            Owner owner = owner(row);
            long id = row.number("id");
            String event = row.text("event");
            int dataCode = row.integer("data_code");
            String message = row.text("content");
            Consumer<@Nullable String> update = update(EVENTS, "message", row);
            return new StoredText(
                    place(EVENTS, "message", row),
                    owner,
                    message,
                    rule -> rule.message(owner, event, dataCode, message),
                    cleaned -> {
                        if (cleaned == null) {
                            session.update("DELETE FROM ${s}etl_event_log WHERE event_id = ?", id);
                        } else {
                            update.accept(cleaned);
                        }
                    });
        });
    }

    /** An event's data bytes need not be text, so they are deleted entirely if they contain the value. */
    private void dataBytes() {
        String select = select(EVENTS, "data_bytes", "");
        Consumer<ResultRow> add = row -> {
            Owner owner = owner(row);
            long id = row.number("id");
            String text = row.utf8("content");
            if (text.contains(value)) {
                texts.add(StoredText.plain(
                        place(EVENTS, "data_bytes", row),
                        owner,
                        text,
                        cleaned -> session.update(
                                "UPDATE ${s}etl_event_log SET data_bytes = NULL WHERE event_id = ?", id)));
            }
        };
        if (masterId == null) {
            session.each(select, add);
        } else {
            session.each(select + " AND c.master_id = ?", add, masterId);
        }
    }

    /**
     * Reads the distinct errors of failed records, since a whole chunk can share one. The search within a run skips
     * rejected records, whose errors are their own.
     */
    private void errorsOfRecords() {
        String group = "t.detail_id, r.run_id, t.step_id, x.outcome, x.error_message";
        texts.addAll(session.listByIndex(
                "SELECT " + group + ", COUNT(*) AS n, MIN(x.record_position) AS first_position FROM ${s}etl_step_log t"
                        + " ${thenJoin} ${s}etl_record_log x ${byPrimaryKey} ON x.detail_id = t.detail_id AND x.slot < 0"
                        + " ${thenJoin} ${s}etl_run_log r ON r.master_id = t.master_id WHERE "
                        + (masterId == null
                                ? "x.error_message" + Like.CONDITION
                                : "t.master_id = ? AND x.outcome <> 'REJECTED' AND x.error_message IS NOT NULL")
                        + " GROUP BY " + group,
                row -> {
                    Owner owner = owner(row);
                    int detailId = row.integer("detail_id");
                    Outcome outcome = Outcome.valueOf(row.text("outcome"));
                    String error = row.text("error_message");
                    long onlyPosition = row.number("n") == 1 ? row.number("first_position") : 0;
                    return new StoredText(
                            List.of("etl_record_log", detailId, outcome, error),
                            owner,
                            error,
                            rule -> rule.isErased(owner.id(), onlyPosition)
                                    ? error
                                    : rule.errorOfOtherRecord(owner, outcome, error),
                            cleaned -> session.update(
                                    "UPDATE ${s}etl_record_log SET error_message = ?"
                                            + " WHERE detail_id = ? AND slot < 0 AND outcome = ? AND error_message = ?",
                                    FreeText.of(cleaned),
                                    detailId,
                                    outcome,
                                    FreeText.of(error)));
                },
                searched()));
    }

    private void each(Table table, String column, String more, Function<ResultRow, StoredText> mapper) {
        String condition = masterId == null ? "c." + column + Like.CONDITION : "c." + table.masterId() + " = ?";
        texts.addAll(session.list(select(table, column, more) + " AND " + condition, mapper, searched()));
    }

    private Object searched() {
        return masterId == null ? Like.containing(value) : masterId;
    }

    private static String select(Table table, String column, String more) {
        return "SELECT c." + table.id() + " AS id, r.run_id, " + table.stepId() + " AS step_id, " + more + "c." + column
                + " AS content FROM ${s}" + table.name() + " c LEFT JOIN ${s}etl_run_log r ON r.master_id = c."
                + table.masterId() + " WHERE c." + column + " IS NOT NULL";
    }

    private Consumer<@Nullable String> update(Table table, String column, ResultRow row) {
        long id = row.number("id");
        return cleaned -> session.update(
                "UPDATE ${s}" + table.name() + " SET " + column + " = ? WHERE " + table.id() + " = ?",
                session.columns(table.name()).text(column, cleaned),
                id);
    }

    private static List<Object> place(Table table, String column, ResultRow row) {
        return List.of(table.name(), column, row.number("id"));
    }

    static Owner owner(ResultRow row) {
        String run = row.optionalText("run_id");
        String step = row.optionalText("step_id");
        UUID runId = run == null ? NO_RUN : UUID.fromString(run);
        return new Owner(runId, step == null ? runId : UUID.fromString(step));
    }
}
