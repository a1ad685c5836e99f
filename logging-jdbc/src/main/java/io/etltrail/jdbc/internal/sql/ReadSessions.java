package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.spi.StoreSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Lends sessions to the threads that read the store, and keeps a few connections open between their calls. */
public final class ReadSessions implements AutoCloseable {
    private static final int MOST_IDLE = 4;

    /** Some gateways silently drop a connection after four idle minutes, and its next query would wait for the timeout. */
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(3);

    /**
     * A connection that was idle for longer is validated first, because a query on a dead one would wait for a minute.
     */
    private static final Duration TRUSTED_IDLE = Duration.ofSeconds(1);

    private static final int SECONDS_FOR_A_PING = 2;

    private record Idle(Session session, long sinceNanos) {}

    private final String destination;
    private final Supplier<Session> opener;
    private final boolean keepsConnections;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private boolean closed;

    private ReadSessions(String destination, Supplier<Session> opener, boolean keepsConnections) {
        this.destination = destination;
        this.opener = opener;
        this.keepsConnections = keepsConnections;
    }

    /** Checks the settings, without connecting. */
    public static ReadSessions of(StoreSettings settings) {
        return of(settings, Database.Access.READ);
    }

    /** With more than read access, all work that writes must be safe to repeat. */
    public static ReadSessions of(StoreSettings settings, Database.Access access) {
        Database database = new Database(settings);
        return new ReadSessions(
                database.destination(), () -> database.open(access), database.isWorthKeepingConnections());
    }

    /** Each call takes a connection, changes none of its settings, and gives it back. */
    public static ReadSessions of(DataSource dataSource, @Nullable String schema) {
        Database.checkSchema(schema);
        String destination = "the data source" + (schema == null ? "" : ", schema " + schema);
        return new ReadSessions(destination, () -> borrow(dataSource, schema, destination), false);
    }

    private static Session borrow(DataSource dataSource, @Nullable String schema, String destination) {
        Session session;
        try {
            session = Session.on(dataSource.getConnection(), schema);
        } catch (SQLException e) {
            throw new EtlTrailException("Cannot connect to " + destination + ": " + Redactor.PLAIN.rootCause(e), e);
        }
        try {
            new Schema(session, destination).requireCurrent();
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    public String destination() {
        return destination;
    }

    /**
     * Runs work on a session. The work is repeated after a deadlock, and once if a kept connection turns out to be
     * broken.
     *
     * @throws EtlTrailException if the store fails
     */
    public <T> T read(Function<Session, T> work) {
        try {
            Session kept = takeSound();
            if (kept != null) {
                try {
                    return use(kept, work);
                } catch (DataAccessException | EtlTrailException e) {
                    if (!isFaultOfStore(e)) {
                        throw e;
                    }
                }
            }
            return use(opener.get(), work);
        } catch (DataAccessException e) {
            throw Database.failure(destination, e);
        }
    }

    private <T> T use(Session session, Function<Session, T> work) {
        boolean isSound = false;
        try {
            T result = Deadlocks.retrying(session, work);
            isSound = true;
            return result;
        } catch (EtlTrailException e) {
            isSound = !isFaultOfStore(e);
            throw e;
        } finally {
            if (!isSound || !keep(session)) {
                session.close();
            }
        }
    }

    private static boolean isFaultOfStore(RuntimeException e) {
        return e instanceof DataAccessException || e.getCause() instanceof SQLException;
    }

    private @Nullable Session takeSound() {
        Idle kept = takeIdle();
        if (kept == null) {
            return null;
        }
        if (System.nanoTime() - kept.sinceNanos() < TRUSTED_IDLE.toNanos()
                || kept.session().withConnection(open -> open.isValid(SECONDS_FOR_A_PING))) {
            return kept.session();
        }
        kept.session().close();
        return null;
    }

    private synchronized @Nullable Idle takeIdle() {
        if (closed) {
            throw new IllegalStateException("The reader is closed.");
        }
        while (!idle.isEmpty() && System.nanoTime() - idle.getLast().sinceNanos() > LONGEST_IDLE.toNanos()) {
            idle.removeLast().session().close();
        }
        return idle.poll();
    }

    private synchronized boolean keep(Session session) {
        boolean keeps = keepsConnections && !closed && idle.size() < MOST_IDLE;
        if (keeps) {
            idle.push(new Idle(session, System.nanoTime()));
        }
        return keeps;
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(each -> each.session().close());
        idle.clear();
    }
}
