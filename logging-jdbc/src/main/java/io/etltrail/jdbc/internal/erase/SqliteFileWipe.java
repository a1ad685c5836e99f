package io.etltrail.jdbc.internal.erase;

import io.etltrail.internal.Text;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.jdbc.internal.sql.Session;
import java.io.File;
import java.util.Optional;
import org.springframework.dao.DataAccessException;

/**
 * Removes erased data from SQLite's files. SQLite leaves old contents in free pages, in the gaps of used pages and in
 * its write-ahead log. Only rewriting the file removes what earlier changes have left there.
 */
final class SqliteFileWipe {
    /**
     * A larger file is not rewritten while a job is running, because the job could time out waiting for its watermark
     * or its claims.
     */
    private static final long MOST_BYTES_BESIDE_A_JOB = 100_000_000;

    private SqliteFileWipe() {}

    /** Has SQLite overwrite what it deletes, so that as little as possible remains if the file cannot be rewritten. */
    static void zeroWhatIsDeleted(Session session) {
        session.execute("PRAGMA secure_delete = ON");
    }

    /** Rewrites the file. If that is not possible, it returns a sentence that says what remains and why. */
    static Optional<String> wipe(Session session) {
        Optional<String> why;
        try {
            if (session.exists("sqlite_stat4")) {
                session.execute("DELETE FROM sqlite_stat4"); // ANALYZE stores sample keys there.
            }
            why = harmToJobs(session).or(() -> writeAnew(session));
        } catch (DataAccessException e) {
            why = Optional.of(Redactor.PLAIN.rootCause(e));
        }
        return why.map(reason -> "The unused space in the store's files (" + reason + "). Erase again to wipe it.");
    }

    private static Optional<String> harmToJobs(Session session) {
        long bytes = session.number("${storeBytes}").orElse(0L);
        if (bytes > MOST_BYTES_BESIDE_A_JOB
                && session.number("SELECT 1 FROM etl_run_log r JOIN etl_cursor c ON c.journal_id = r.journal_id"
                                + " AND c.log_name = 'store' WHERE ${liveStatus:r} = 'RUNNING' LIMIT 1")
                        .isPresent()) {
            return Optional.of("a job is running, and would have to wait for it");
        }
        File file =
                new File(session.first("${whereAmI}", row -> row.text("file")).orElseThrow());
        return file.getUsableSpace() < 2 * bytes
                ? Optional.of("that needs " + Text.bytes(2 * bytes) + " of free disk space")
                : Optional.empty();
    }

    private static Optional<String> writeAnew(Session session) {
        session.execute("VACUUM");
        // The checkpoint blocks all writers while it waits for a reader, so it must time out before they do.
        session.execute("PRAGMA busy_timeout = 5000");
        return session.number("PRAGMA wal_checkpoint(TRUNCATE)").orElse(0L) == 0
                ? Optional.empty()
                : Optional.of("another connection keeps a transaction open");
    }
}
