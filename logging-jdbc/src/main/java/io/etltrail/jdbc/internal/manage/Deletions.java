package io.etltrail.jdbc.internal.manage;

import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/** Deletes rows in small transactions, and checks after each whether to continue. */
final class Deletions {
    /**
     * Even with their index entries, this many rows stay under the 5,000 locks at which SQL Server locks the whole
     * table.
     */
    private static final int ROWS_ON_A_SERVER = 2_000;

    /**
     * SQLite rewrites each page that a transaction touches, and scattered keys touch one page each. Large transactions
     * share that cost.
     */
    private static final int ROWS_ON_SQLITE = 50_000;

    private final Session session;
    private final BooleanSupplier goOn;
    private boolean stopped;

    Deletions(Session session, BooleanSupplier goOn) {
        this.session = session;
        this.goOn = goOn;
    }

    boolean isStopped() {
        return stopped;
    }

    /** Runs one small transaction, unless the deletion has been stopped. */
    void small(Runnable transaction) {
        if (stopped) {
            return;
        }
        long start = System.nanoTime();
        transaction.run();
        if (session.dialect() == Dialect.SQLITE) {
            // SQLite has one write lock and no queue for it. Pause so that a job has a chance to take it.
            LockSupport.parkNanos(System.nanoTime() - start);
        }
        stopped = !goOn.getAsBoolean();
    }

    /**
     * Deletes in ascending ranges of an indexed number, so that no statement scans the rows that earlier ones deleted.
     */
    void inRanges(String table, String rows, String number, LongConsumer deleted) {
        String where = " FROM ${s}" + table + " WHERE " + rows + " AND " + number;
        for (long next = Long.MIN_VALUE; !stopped; ) {
            Optional<Long> first = session.number("SELECT MIN(" + number + ")" + where + " >= ?", next);
            if (first.isEmpty()) {
                return;
            }
            long from = first.get();
            long until = from + (session.dialect() == Dialect.SQLITE ? ROWS_ON_SQLITE : ROWS_ON_A_SERVER);
            next = until;
            small(() -> deleted.accept(session.update("DELETE" + where + " BETWEEN ? AND ?", from, until - 1)));
        }
    }

    /**
     * Deletes a step's rows in ranges of a ref column. Refs are hashes and lie far apart, so the end of each range is
     * looked up.
     */
    void byRefs(String table, String ref, int detailId) {
        String from = " FROM ${s}" + table + " WHERE detail_id = ?";
        String next = "SELECT " + ref + from + " ORDER BY " + ref + " ${first:" + ROWS_ON_A_SERVER + "}";
        for (int found = ROWS_ON_A_SERVER; found == ROWS_ON_A_SERVER && !stopped; ) {
            List<Long> refs = session.list(next, row -> row.number(ref), detailId);
            found = refs.size();
            if (found > 0) {
                small(() ->
                        session.update("DELETE" + from + " AND " + ref + " <= ?", detailId, refs.get(refs.size() - 1)));
            }
        }
    }
}
