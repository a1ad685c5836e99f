package io.etltrail.jdbc.internal.write;

import io.etltrail.EtlTrailException;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Encoding;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.LogProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A log in a database. It moves its cursor by compare-and-set in each batch's own transaction, so a batch is stored
 * once, also when the reply to a commit is lost or two processes replay one journal.
 */
public abstract class DatabaseLog implements LogProvider {

    protected final Database database;
    private final String cursorName;
    private final Refusals refusals;
    private @Nullable Session open;
    private int replacedBeforeOpen;

    @SuppressWarnings("this-escape") // Refusals only keeps the reference.
    protected DatabaseLog(Database database, String cursorName) {
        this.database = database;
        this.cursorName = cursorName;
        refusals = new Refusals(this, cursorName);
    }

    /** Called on each new connection, outside any transaction. */
    protected void prepare(Session session) {}

    protected abstract void store(Session session, UUID journal, List<Entry> entries);

    /** Stores entries after a failure, without any bulk path. */
    protected void storeCarefully(Session session, UUID journal, List<Entry> entries) {
        store(session, journal, entries);
    }

    /** Stores entries that were refused before. The log may already have a reduced version of them. */
    protected void storeAgain(Session session, UUID journal, List<Entry> entries) {
        storeCarefully(session, journal, entries);
    }

    /** Whether entries of this kind concern the log at all. */
    protected boolean takes(Entry entry) {
        return true;
    }

    /** The columns of the user's table that require a value, and that the log does not fill. */
    protected List<String> unfilledColumns(Session session) {
        return List.of();
    }

    /** The settings and the application's name, which are needed to create this log again for {@link #resend}. */
    protected Map<String, String> settings() {
        return Map.of();
    }

    @Override
    public OptionalLong resumeAt(UUID journal) {
        long cursor = connected(session -> cursor(session, journal));
        refusals.resume(journal);
        return OptionalLong.of(cursor);
    }

    @Override
    public void write(Batch batch) {
        Consumer<Session> moveCursor = session -> moveCursor(session, batch);
        if (!refusals.areExpectedIn(batch)) {
            WriteFailure failure = storeWhole(batch, moveCursor);
            if (failure == null) {
                refusals.stored(batch);
                return;
            }
            refusals.ruleOutOutage(batch, failure);
        }
        refusals.storeOrSetAside(batch, moveCursor);
    }

    /** Tries again the rows that were set aside, and returns how many got through. */
    public final long resend() {
        return refusals.resend();
    }

    private @Nullable WriteFailure storeWhole(Batch batch, Consumer<Session> moveCursor) {
        WriteFailure first = attemptOnce(moveCursor, session -> {
            try {
                store(session, batch.journal(), batch.entries());
            } catch (RuntimeException e) {
                close(); // A bulk load may have left the connection in mid-protocol.
                throw e;
            }
        });
        if (first == null) {
            return null;
        }
        if (refusals.isKnownOutage(first)) {
            throw first.error();
        }
        try {
            return attemptOnce(moveCursor, session -> storeCarefully(session, batch.journal(), batch.entries()));
        } catch (RuntimeException e) {
            // Either the database is gone, or the first commit succeeded after all. The first error is the more useful
            // one.
            first.error().addSuppressed(e);
            throw first.error();
        }
    }

    private void moveCursor(Session session, Batch batch) {
        int moved = session.update(
                "UPDATE ${s}etl_cursor SET reached = ? WHERE journal_id = ? AND log_name = ? AND reached = ?",
                batch.to(),
                batch.journal(),
                cursorName,
                batch.from());
        if (moved != 1) {
            throw new EtlTrailException("Another process has delivered this part of the journal.");
        }
    }

    /** Runs the work and returns null, or rolls it back and returns its failure. A failure to connect is thrown. */
    final @Nullable WriteFailure attempt(Consumer<Session> work) {
        return connected(session -> {
                    try {
                        work.accept(session);
                        return Optional.<WriteFailure>empty();
                    } catch (RuntimeException e) {
                        if (!session.rollBack()) {
                            close();
                        }
                        return Optional.of(new WriteFailure(e));
                    }
                })
                .orElse(null);
    }

    /**
     * Like {@link #attempt}, for a transaction that starts with a claim that only one transaction can make, such as
     * moving the cursor. A failed claim is not the fault of the entries, so it is thrown instead of returned.
     */
    final @Nullable WriteFailure attemptOnce(Consumer<Session> claim, Consumer<Session> work) {
        AtomicBoolean claimed = new AtomicBoolean();
        WriteFailure failure = attempt(session -> session.transaction(() -> {
            claim.accept(session);
            claimed.set(true);
            work.accept(session);
        }));
        if (failure != null && !claimed.get()) {
            close();
            throw failure.error();
        }
        return failure;
    }

    /**
     * Runs a transaction that must not fail because of its characters. Java and the server may disagree on a few
     * characters of an East Asian encoding, so after such a failure it runs again with everything but ASCII escaped.
     */
    final void withAsciiFallback(BiConsumer<Session, Encoding> work) {
        WriteFailure failure = attempt(session -> session.transaction(() -> work.accept(session, session.encoding())));
        if (failure != null && !failure.isUntranslatable()) {
            throw failure.error();
        } else if (failure != null) {
            connected(session -> session.transactionFor(() -> {
                work.accept(session, Encoding.ascii());
                return true;
            }));
        }
    }

    /** Returns this log's cursor in the journal, and creates it if there is none. */
    final long cursor(Session session, UUID journal) {
        return session.number(
                        "SELECT reached FROM ${s}etl_cursor WHERE journal_id = ? AND log_name = ?", journal, cursorName)
                .orElseGet(() -> {
                    session.update(
                            "INSERT INTO ${s}etl_cursor (journal_id, log_name, reached) VALUES (?, ?, 0)",
                            journal,
                            cursorName);
                    return 0L;
                });
    }

    @Override
    public final int timesReplaced() {
        return database.timesReplaced();
    }

    /** Runs work on the log's standing connection, and opens that if needed. Any failure closes it. */
    final <T> T connected(Function<Session, T> work) {
        try {
            if (timesReplaced() != replacedBeforeOpen) {
                close();
            }
            Session session = open;
            if (session == null) {
                session = database.open(Database.Access.LOG);
                open = session;
                replacedBeforeOpen = timesReplaced();
                database.watch(true);
                prepare(session);
            }
            T result = work.apply(session);
            if (timesReplaced() != replacedBeforeOpen) {
                throw new EtlTrailException("Its file was deleted or replaced during a write.");
            }
            return result;
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        Session closing = open;
        open = null;
        if (closing != null) {
            database.watch(false);
            closing.close();
        }
    }
}
