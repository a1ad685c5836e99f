package io.etltrail.jdbc.internal.sql;

import io.etltrail.internal.Jvm;
import java.sql.Connection;
import java.util.function.Supplier;

/**
 * Puts the generation in front of the key's index, on MariaDB and MySQL. For a large table that takes minutes, so it comes
 * after the migration, on a connection that nobody waits for. Until it is done, the old index gives the same answers.
 */
final class KeyIndexUpgrade {
    private KeyIndexUpgrade() {}

    static boolean isDue(Session session) {
        return !session.expand("${isKeyIndexOld}").isBlank()
                && session.number("${isKeyIndexOld}").orElse(0L) > 0;
    }

    /** Does nothing while another process is at it. */
    static void run(Session session) {
        if (!isDue(session)
                || session.number("SELECT GET_LOCK(${keyIndexLock}, 0)").orElse(0L) != 1) {
            return;
        }
        int usual = session.withConnection(Connection::getNetworkTimeout);
        try {
            // While it waits for a long transaction to end, all other statements on the table wait for it.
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

    /** The server goes on with it if this process ends meanwhile. */
    static void start(Supplier<Session> connect) {
        Jvm.startDaemon("etltrail-key-index", () -> {
            try (Session session = connect.get()) {
                run(session);
            } catch (RuntimeException e) {
                // The next job tries again, and doctor tells of an index that stays old.
            }
        });
    }
}
