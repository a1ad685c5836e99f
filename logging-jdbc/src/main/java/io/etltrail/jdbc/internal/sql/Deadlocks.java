package io.etltrail.jdbc.internal.sql;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Repeats work that the database has rolled back to end a deadlock. On SQL Server that happens to readers too. */
final class Deadlocks {

    private static final int MOST_ATTEMPTS = 5;
    private static final Duration LONGEST_FIRST_PAUSE = Duration.ofMillis(50);

    private Deadlocks() {}

    /**
     * The work must be safe to repeat. It is not repeated inside a caller's transaction, because the deadlock has
     * rolled that back too.
     */
    static <T extends @Nullable Object> T retrying(Session session, Function<Session, T> work) {
        boolean standsAlone = !session.isInTransaction();
        for (int attempt = 1; ; attempt++) {
            try {
                return work.apply(session);
            } catch (RuntimeException e) {
                if (!standsAlone
                        || attempt == MOST_ATTEMPTS
                        || !session.failedWith("${deadlockCodes}", e)
                        || !session.rollBack()) {
                    throw e;
                }
                LockSupport.parkNanos(
                        ThreadLocalRandom.current().nextLong(LONGEST_FIRST_PAUSE.toNanos() << (attempt - 1)));
            }
        }
    }
}
