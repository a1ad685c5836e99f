package io.etltrail.jdbc.internal.manage;

import io.etltrail.EtlTrailException;
import io.etltrail.Watermark;
import io.etltrail.internal.Text;
import io.etltrail.internal.store.WatermarkStore;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Watermarks and their history. Each call has a connection of its own, and throws if the database fails. */
public final class JdbcWatermarks implements WatermarkStore {

    private static final int NOTE_LIMIT = 400;

    private final Database database;
    private final Database.Access access;

    public JdbcWatermarks(Database database, Database.Access access) {
        this.database = database;
        this.access = access;
    }

    @Override
    public boolean has(String name) {
        return call(session -> find(session, name)).isPresent();
    }

    @Override
    public Mark current(Watermark<?> watermark, String kind) {
        String name = watermark.name();
        String first = watermark.first().toString();
        try {
            return call(session -> {
                Mark mark = find(session, name).orElseGet(() -> add(session, name, kind, first));
                session.update(
                        "UPDATE ${s}etl_watermark SET mark_first = ?, mark_overlap = ?, mark_zone = ?"
                                + " WHERE watermark_name = ? AND value_kind = ?",
                        first,
                        watermark.overlap(),
                        Objects.toString(watermark.zone(), null),
                        name,
                        kind);
                return mark;
            });
        } catch (EtlTrailException e) {
            if (!(e.getCause() instanceof DataAccessException)) {
                throw e;
            }
            return call(session -> find(session, name)).orElseThrow(() -> e); // Another first load may have added it.
        }
    }

    @Override
    public List<Attempt> attemptsOf(UUID runId) {
        return call(session -> {
            // A restart may have failed before it opened its windows. Then the windows of the run before it apply.
            Set<UUID> seen = new HashSet<>();
            for (Optional<UUID> run = Optional.of(runId);
                    run.isPresent() && seen.add(run.get());
                    run = resumedBy(session, run.get())) {
                List<Attempt> attempts = attemptsOf(session, run.get());
                if (!attempts.isEmpty()) {
                    return attempts;
                }
            }
            return List.of();
        });
    }

    private static Optional<UUID> resumedBy(Session session, UUID runId) {
        return session.first(
                "SELECT restart_of FROM ${s}etl_run_log WHERE run_id = ? AND restart_of IS NOT NULL",
                row -> UUID.fromString(row.text("restart_of")),
                runId);
    }

    private static List<Attempt> attemptsOf(Session session, UUID runId) {
        return session.list(
                "SELECT * FROM ${s}etl_watermark_history WHERE run_id = ?",
                row -> new Attempt(
                        row.text("watermark_name"),
                        runId,
                        row.number("mark_version"),
                        row.text("window_from"),
                        row.text("window_to"),
                        Objects.requireNonNullElse(row.optionalText("next_mark"), row.text("window_to")),
                        row.flag("passes_rejects"),
                        row.flag("mark_ahead"),
                        Result.valueOf(row.text("result")),
                        row.optionalText("note")),
                runId);
    }

    @Override
    public boolean wasFoundAhead(String name, long version) {
        // The search stops at the last move, so that it does not read the whole history.
        return call(session -> session.first(
                        "SELECT mark_ahead FROM ${s}etl_watermark_history WHERE watermark_name = ?"
                                + " AND (mark_ahead = 1 AND mark_version = ?"
                                + " OR result IN ('ADVANCED', 'RESET') AND mark_version < ?)"
                                + " ORDER BY history_id DESC ${first:1}",
                        row -> row.flag("mark_ahead"),
                        name,
                        version,
                        version))
                .orElse(false);
    }

    @Override
    public void open(Attempt attempt) {
        call(session -> addHistory(session, attempt, attempt.runId()));
    }

    @Override
    public void close(Attempt attempt) {
        call(session -> endHistory(session, attempt));
    }

    @Override
    public Result advance(Attempt attempt) {
        return call(session -> {
            Optional<Mark> from =
                    find(session, attempt.watermark()).filter(mark -> mark.version() == attempt.version());
            return session.transactionFor(() -> {
                Result result =
                        from.map(mark -> advance(session, mark, attempt)).orElse(Result.CONFLICT);
                endHistory(session, attempt.as(attempt.runId(), result, null));
                return result;
            });
        });
    }

    private static Result advance(Session session, Mark from, Attempt attempt) {
        if (from.value().equals(attempt.nextMark())) {
            return Result.UNCHANGED;
        }
        return move(session, attempt.watermark(), from, attempt.nextMark()) ? Result.ADVANCED : Result.CONFLICT;
    }

    @Override
    public void reset(String name, String seen, String to, String by) {
        Supplier<EtlTrailException> moved = () ->
                new EtlTrailException("A run has just moved the watermark '" + name + "'. Look at it and try again.");
        Mark from = call(session -> find(session, name))
                .filter(mark -> mark.value().equals(seen))
                .orElseThrow(moved);
        Attempt reset = new Attempt(
                name, new UUID(0, 0), from.version(), from.value(), to, to, false, false, Result.RESET, "by " + by);
        call(session -> session.transactionFor(() -> {
            if (!move(session, name, from, to)) {
                throw moved.get();
            }
            return addHistory(session, reset, null);
        }));
    }

    /** Creates a watermark with a value that an operator carries over from another store. */
    public void create(String name, String kind, String value) {
        if (has(name)) {
            throw new EtlTrailException("The watermark '" + name + "' exists. --reset changes it.");
        }
        call(session -> add(session, name, kind, value));
    }

    private static Mark add(Session session, String name, String kind, String value) {
        // A restart finds its windows by the stored name, so the name must read back unchanged.
        if (!session.encoding().keepsWhole(name)) {
            throw new EtlTrailException("The name of the watermark '" + name + "' has too many characters that the"
                    + " database's encoding lacks. Give it a shorter name.");
        }
        session.update(
                "INSERT INTO ${s}etl_watermark (watermark_name, value_kind, mark_value, mark_version, changed_at)"
                        + " VALUES (?, ?, ?, 0, ${utcNow})",
                name,
                kind,
                value);
        return find(session, name).orElseThrow();
    }

    private static Optional<Mark> find(Session session, String name) {
        return session.first(
                "SELECT value_kind, mark_value, mark_version, changed_at FROM ${s}etl_watermark WHERE watermark_name = ?",
                row -> new Mark(
                        row.text("value_kind"),
                        row.text("mark_value"),
                        row.number("mark_version"),
                        row.time("changed_at")),
                name);
    }

    private <T> T call(Function<Session, T> work) {
        return database.callRepeatable(access, work);
    }

    private static boolean move(Session session, String name, Mark from, String to) {
        return session.update(
                        "UPDATE ${s}etl_watermark SET mark_value = ?, mark_version = mark_version + 1"
                                + (to.equals(from.value()) ? "" : ", changed_at = ${utcNow}")
                                + " WHERE watermark_name = ? AND mark_version = ?",
                        to,
                        name,
                        from.version())
                == 1;
    }

    private static int addHistory(Session session, Attempt attempt, @Nullable UUID runId) {
        return session.update(
                "INSERT INTO ${s}etl_watermark_history (watermark_name, run_id, mark_version, window_from, window_to,"
                        + " next_mark, passes_rejects, mark_ahead, result, note, changed_at)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ${utcNow})",
                attempt.watermark(),
                runId,
                attempt.version(),
                attempt.from(),
                attempt.to(),
                attempt.nextMark(),
                attempt.passesRejects(),
                attempt.markIsAhead(),
                attempt.result(),
                note(attempt));
    }

    private static int endHistory(Session session, Attempt attempt) {
        return session.update(
                "UPDATE ${s}etl_watermark_history SET result = ?, note = ?, changed_at = ${utcNow}"
                        + " WHERE run_id = ? AND watermark_name = ?",
                attempt.result(),
                note(attempt),
                attempt.runId(),
                attempt.watermark());
    }

    private static @Nullable FreeText note(Attempt attempt) {
        String note = attempt.heldBecause();
        return note == null ? null : new FreeText(Text.fit(note, NOTE_LIMIT), NOTE_LIMIT);
    }
}
