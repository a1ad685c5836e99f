package io.etltrail.jdbc.internal.sql;

import io.etltrail.internal.Jvm;
import java.sql.Connection;
import java.util.function.Supplier;

/**
 * Rebuilds the key index with the generation as its first column, on MariaDB and MySQL. That takes minutes for a large
 * table, so it runs after the migration, on a separate connection. Until it is done, the old index gives the same
 * answers.
 */
final class KeyIndexUpgrade {
    private KeyIndexUpgrade() {}

    static boolean isDue(Session session) {
        return !session.expand("${isKeyIndexOld}").isBlank()
                && session.number("${isKeyIndexOld}").orElse(0L) > 0;
    }

    /** Rebuilds the index, unless another process is already doing so. */
    static void run(Session session) {
        if (!isDue(session)
                || session.number("SELECT GET_LOCK(${keyIndexLock}, 0)").orElse(0L) != 1) {
            return;
        }
        int usual = session.withConnection(Connection::getNetworkTimeout);
        try {
            // Keep the wait short: while the rebuild waits for a long transaction, all other statements on the table
            // wait for the rebuild.
            session.execute("SET SESSION lock_wait_timeout = 20");
            session.setTimeout(0);
            if (isDue(session)) {
                session.execute("${rebuildKeyIndex}");
            }
        } finally {
            session.setTimeout(usual);
            session.execute("SET SESSION lock_wait_timeout = DEFAULT");
            session.execute("DO RELEASE_LOCK(${keyIndexLock})");
        }
    }

    /** Starts the rebuild on a background thread. The server completes it even if this process ends. */
    static void start(Supplier<Session> connect) {
        Jvm.startDaemon("etltrail-key-index", () -> {
            try (Session session = connect.get()) {
                run(session);
            } catch (RuntimeException e) {
                // The next job tries again, and doctor reports an index that was not rebuilt.
            }
        });
    }
}
