package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.Notices;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.RecordsEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an entry that the database refuses from blocking a log. The whole batch goes into {@code etl_refused}, in the
 * transaction that moves the cursor. A {@link RefusalSearch} then moves every entry that the database accepts into the
 * log. If the database itself is at fault, nothing is set aside and the batch stays in the journal.
 */
final class Refusals {

    /**
     * For this long, the same error is assumed to be the same outage. That avoids new experiments, which use up
     * identity values.
     */
    private static final long OUTAGE_REMEMBERED = TimeUnit.SECONDS.toNanos(30);

    private final DatabaseLog log;
    private final String logName;
    private final RefusalProbe probe;
    private final KnownRefusals known = new KnownRefusals();
    private @Nullable WriteFailure outage;
    private long outageSince;

    Refusals(DatabaseLog log, String logName) {
        this.log = log;
        this.logName = logName;
        probe = new RefusalProbe(log);
    }

    /** Whether the batch has entries that are known to be refused, so that it is no use to try it whole. */
    boolean areExpectedIn(Batch batch) {
        return known.hasAnyOf(batch.entries());
    }

    void stored(Batch batch) {
        outage = null;
        probe.stored(batch.entries());
    }

    boolean isKnownOutage(WriteFailure failure) {
        return outage != null && outage.isLike(failure) && System.nanoTime() - outageSince < OUTAGE_REMEMBERED;
    }

    /**
     * Rethrows a batch's failure if it is an outage. It is not one if the database accepts an entry of each kind in the
     * batch.
     */
    void ruleOutOutage(Batch batch, WriteFailure failure) {
        if (failure.breaksARule()) {
            return;
        }
        List<Entry> singles = singles(batch);
        Map<SubstituteEntries.Kind, Entry> kinds = new LinkedHashMap<>();
        singles.forEach(entry -> kinds.putIfAbsent(SubstituteEntries.kindOf(entry), entry));
        if (!kinds.values().stream().allMatch(entry -> probe.acceptsItsKind(batch.journal(), entry, singles))) {
            outage = failure;
            outageSince = System.nanoTime();
            throw failure.error();
        }
    }

    /** Stores what it can of a batch, and sets the rest aside. */
    void storeOrSetAside(Batch batch, Consumer<Session> moveCursor) {
        RefusedTable table = new RefusedTable(logName, batch.journal());
        List<Entry> singles = singles(batch);
        log.withAsciiFallback((session, encoding) -> {
            moveCursor.accept(session);
            table.add(session, singles, log.settings(), encoding);
        });
        resume(batch.journal());
    }

    /** Tries the set-aside rows that have not been tried yet, including any that a kill or an outage left behind. */
    void resume(UUID journal) {
        RefusedTable table = new RefusedTable(logName, journal);
        long refused = log.connected(table::beforeUntried)
                .map(id -> new RefusalSearch(
                                log,
                                table,
                                probe,
                                known,
                                (session, entries) -> log.storeCarefully(session, table.journal(), entries))
                        .runAfter(id)
                        .entriesRefused())
                .orElse(0L);
        if (refused > 0) {
            Notices.warn("The database refused " + refused + " rows of the log '" + logName + "', which are set aside."
                    + " 'etltrail doctor' says why, and 'etltrail replay' sends them again.");
        }
    }

    /** Tries again all that was set aside, and returns how many rows got through. */
    long resend() {
        long sent = 0;
        for (UUID journal : log.connected(session -> RefusedTable.journals(session, logName))) {
            sent += new RefusalSearch(
                            log,
                            new RefusedTable(logName, journal),
                            probe,
                            new KnownRefusals(),
                            (session, entries) -> log.storeAgain(session, journal, entries))
                    .runAfter(0)
                    .rowsStored();
        }
        return sent;
    }

    /** Returns the entries that the log takes, with each record as a separate entry. */
    private List<Entry> singles(Batch batch) {
        List<Entry> singles = new ArrayList<>();
        for (Entry entry : batch.entries()) {
            if (entry instanceof RecordsEntry records) {
                records.rows().forEach(row -> singles.add(new RecordsEntry(records.source(), List.of(row))));
            } else {
                singles.add(entry);
            }
        }
        singles.removeIf(entry -> !log.takes(entry));
        return singles;
    }
}
