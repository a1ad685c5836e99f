package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import io.etltrail.internal.journal.Entries;
import io.etltrail.internal.policy.Causes;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a batch that the database refuses, and sets them aside in {@code etl_refused} so that the rest goes on. */
final class Refusals {

    /** Data, constraint, trigger and limit errors. Any other is taken for a fault of the database, and retried whole. */
    private static final Set<String> SQL_STATE_CLASSES = Set.of("22", "23", "27", "44", "45", "54", "P0");

    private static final Set<Integer> SQLITE_CODES = Set.of(18, 19, 20);
    private static final int MYSQL_CHECK_VIOLATED = 3819;
    private static final int FIRST_USER_ERROR_OF_SQL_SERVER = 50_000;

    private final Session session;
    private final String log;
    private final Map<String, String> settings;
    private final BiConsumer<UUID, List<Entry>> store;

    private record SetAside(long id, UUID journal, Entry entry) {}

    Refusals(Session session, String log, Map<String, String> settings, BiConsumer<UUID, List<Entry>> store) {
        this.session = session;
        this.log = log;
        this.settings = settings;
        this.store = store;
    }

    static boolean isRefusal(RuntimeException error) {
        for (Throwable cause : Causes.rootFirst(error)) {
            if (cause instanceof SQLException sql) {
                String state = sql.getSQLState();
                if (state == null
                        ? SQLITE_CODES.contains(sql.getErrorCode())
                        : SQL_STATE_CLASSES.contains(Text.start(state, 2))
                                || sql.getErrorCode() == MYSQL_CHECK_VIOLATED
                                || sql.getErrorCode() >= FIRST_USER_ERROR_OF_SQL_SERVER) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Stores what it can, inside the batch's transaction. */
    void storeAllBut(UUID journal, List<Entry> entries) {
        List<Entry> singles = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry instanceof RecordsEntry records) {
                records.rows().forEach(row -> singles.add(new RecordsEntry(records.source(), List.of(row))));
            } else {
                singles.add(entry);
            }
        }
        int refused = bisect(journal, singles);
        if (refused > 0) {
            Notices.warn("The database refused " + refused + " rows of the log '" + log + "', which are set aside."
                    + " 'etltrail doctor' says why, and 'etltrail replay' sends them again.");
        }
    }

    /** Tries again what was set aside, in order, and returns how many rows got through. */
    long resend() {
        long sent = 0;
        long after = 0;
        for (List<SetAside> page = page(after); !page.isEmpty(); page = page(after)) {
            for (SetAside row : page) {
                after = row.id();
                sent += session.transactionFor(() -> tryInSavepoint(() -> takeBack(row)))
                                .isEmpty()
                        ? 1
                        : 0;
            }
        }
        return sent;
    }

    private void takeBack(SetAside row) {
        // Of two replays at once, only one deletes it.
        if (session.update("DELETE FROM ${s}etl_refused WHERE refused_id = ?", row.id()) == 1) {
            store.accept(row.journal(), List.of(row.entry()));
            recount(sourceOf(row.entry()));
        }
    }

    private List<SetAside> page(long after) {
        return session.list(
                "SELECT refused_id, journal_id, entry FROM ${s}etl_refused WHERE log_name = ? AND refused_id > ?"
                        + " ORDER BY refused_id ${first:500}",
                row -> new SetAside(
                        row.number("refused_id"),
                        UUID.fromString(row.text("journal_id")),
                        Entries.decode(Objects.requireNonNull(row.bytes("entry")))),
                log,
                after);
    }

    private int bisect(UUID journal, List<Entry> entries) {
        String refusal = tryInSavepoint(() -> store.accept(journal, entries));
        if (refusal.isEmpty()) {
            return 0;
        }
        if (entries.size() == 1) {
            setAside(journal, entries.get(0), refusal);
            return 1;
        }
        int half = entries.size() / 2;
        return bisect(journal, entries.subList(0, half)) + bisect(journal, entries.subList(half, entries.size()));
    }

    /** Returns why the database refused, or nothing. */
    private String tryInSavepoint(Runnable work) {
        return session.withConnection(connection -> {
            Savepoint before = connection.setSavepoint();
            try {
                work.run();
                return "";
            } catch (RuntimeException e) {
                if (!isRefusal(e)) {
                    throw e;
                }
                connection.rollback(before);
                return Redactor.PLAIN.rootCause(e);
            }
        });
    }

    private void setAside(UUID journal, Entry entry, String refusal) {
        Source source = sourceOf(entry);
        session.update(
                "INSERT INTO ${s}etl_refused (log_name, log_settings, journal_id, run_id, record_key, error_message, entry, refused_at)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ${utcNow})",
                log,
                Json.write(settings),
                journal,
                source == null ? null : source.runId(),
                entry instanceof RecordsEntry records ? records.rows().get(0).key() : null,
                refusal,
                Entries.encode(entry));
        recount(source);
    }

    /** A run's log is incomplete for as long as the store has rows of it set aside. */
    private void recount(@Nullable Source source) {
        if (source != null) {
            session.update(
                    "UPDATE ${s}etl_run_log SET has_refused = CASE WHEN EXISTS (SELECT 1 FROM ${s}etl_refused"
                            + " WHERE run_id = ? AND log_name = 'store') THEN 1 ELSE 0 END WHERE run_id = ?",
                    source.runId(),
                    source.runId());
        }
    }

    private static @Nullable Source sourceOf(Entry entry) {
        if (entry instanceof RecordsEntry records) {
            return records.source();
        }
        if (entry instanceof EventEntry event) {
            return event.source();
        }
        return entry instanceof StepEntry step ? step.source() : entry instanceof RunEntry run ? run.source() : null;
    }
}
