package io.etltrail.jdbc.internal.write;

import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.write.RefusedTable.Refused;
import io.etltrail.jdbc.internal.write.RefusedTable.SetAside;
import io.etltrail.spi.Entry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves entries from {@code etl_refused} into the log, in order, and leaves those that the database refuses.
 *
 * <p>It works in parts. Each part is a transaction that deletes its rows and stores their entries, so an entry is
 * stored exactly once even if the search is interrupted. A part that fails is halved, and parts grow again after a
 * success. Savepoints are not used: PostgreSQL keeps a lock for each, and SQL Server drops them with the whole
 * transaction after some errors.
 */
final class RefusalSearch {

    /** After this many refusals in a row, it checks whether the table requires a column that the log never fills. */
    private static final int SUSPICIOUS_STREAK = 10;

    private final DatabaseLog log;
    private final RefusedTable table;
    private final RefusalProbe probe;
    private final KnownRefusals known;
    private final BiConsumer<Session, List<Entry>> store;

    private final Set<UUID> checkedOwners = new HashSet<>();
    private final List<Refused> unexplained = new ArrayList<>();
    private long after;
    private int partSize = 1;
    private int streak;
    private long rowsStored;
    private long entriesRefused;

    /** Another process has taken rows of the page, or a commit of ours has gone through without a reply. */
    @SuppressWarnings("serial")
    private static final class StalePage extends RuntimeException {}

    RefusalSearch(
            DatabaseLog log,
            RefusedTable table,
            RefusalProbe probe,
            KnownRefusals known,
            BiConsumer<Session, List<Entry>> store) {
        this.log = log;
        this.table = table;
        this.probe = probe;
        this.known = known;
        this.store = store;
    }

    long rowsStored() {
        return rowsStored;
    }

    long entriesRefused() {
        return entriesRefused;
    }

    /**
     * Tries the rows after the given id. It throws if the database is out of order, and leaves the remaining rows as
     * they are.
     */
    RefusalSearch runAfter(long id) {
        after = id;
        for (List<SetAside> page = nextPage(); !page.isEmpty(); page = nextPage()) {
            try {
                search(page);
            } catch (StalePage e) {
                // The next page starts again at the first row that has not been dealt with.
            }
            if (!unexplained.isEmpty()) {
                log.withAsciiFallback((session, encoding) -> table.explain(session, unexplained, encoding));
                entriesRefused += unexplained.size();
                unexplained.clear();
            }
        }
        return this;
    }

    private List<SetAside> nextPage() {
        return log.connected(session -> table.page(session, after));
    }

    private void search(List<SetAside> page) {
        int suspectUntil = 0;
        for (int next = 0; next < page.size(); ) {
            String knownReason = known.reason(page.get(next).entry());
            List<SetAside> part = knownReason != null
                    ? List.of(page.get(next))
                    : part(page, next, suspectUntil > next ? (suspectUntil - next + 1) / 2 : partSize);
            WriteFailure failure = knownReason != null ? null : moveIntoLog(part);
            if (failure != null && part.size() > 1) {
                suspectUntil = next + part.size();
                continue;
            }
            String reason = failure == null ? knownReason : confirmRefusal(part.get(0), failure, page);
            if (reason == null) {
                partSize = Math.min(page.size(), partSize * 2);
            } else {
                unexplained.add(new Refused(part.get(0), reason));
                partSize = 1;
                suspectUntil = 0;
            }
            next += part.size();
            after = part.get(part.size() - 1).lastId();
        }
    }

    /**
     * A part never continues past a run's entry. Otherwise a later refused row would roll the run back and waste its
     * master id.
     */
    private List<SetAside> part(List<SetAside> page, int from, int most) {
        int to = from + 1;
        while (to < Math.min(page.size(), from + most)
                && !(page.get(to - 1).entry() instanceof RunEntry)
                && known.reason(page.get(to).entry()) == null) {
            to++;
        }
        return page.subList(from, to);
    }

    private @Nullable WriteFailure moveIntoLog(List<SetAside> part) {
        List<Entry> entries = entriesOf(part);
        WriteFailure failure = log.attemptOnce(
                session -> {
                    if (!table.delete(session, part)) {
                        throw new StalePage();
                    }
                },
                session -> {
                    store.accept(session, entries);
                    table.recount(session, entries);
                });
        if (failure == null) {
            probe.stored(entries);
            rowsStored += part.stream().mapToInt(SetAside::rows).sum();
            streak = 0;
        }
        return failure;
    }

    /** Checks an entry that has failed on its own. Returns why it is refused, or null if a second try has stored it. */
    private @Nullable String confirmRefusal(SetAside row, WriteFailure first, List<SetAside> page) {
        WriteFailure failure = first;
        if (!first.breaksARule()) {
            if (!probe.acceptsItsKind(table.journal(), row.entry(), entriesOf(page))) {
                throw first.error();
            }
            failure = moveIntoLog(List.of(row)); // The fault may have passed just before the probe.
            if (failure == null) {
                return null;
            }
        }
        noteIfOwnerIsRefused(row.entry(), failure);
        if (known.reason(row.entry()) == null) {
            storeReducedVersion(row.entry(), page);
        }
        return failure.reason();
    }

    private void noteIfOwnerIsRefused(Entry entry, WriteFailure failure) {
        Source source = SubstituteEntries.sourceOf(entry);
        if (source == null) {
            return;
        }
        if (checkedOwners.add(source.id())) {
            probe.refusedOwner(table.journal(), source, failure).ifPresent(id -> known.add(id, failure.reason()));
        }
        if (++streak >= SUSPICIOUS_STREAK
                && log.connected(log::unfilledColumns).stream().anyMatch(failure::mentions)) {
            known.add(source.runId(), failure.reason());
        }
    }

    /**
     * Stores the fullest reduced version of the entry that the database accepts. The entry itself stays set aside, and
     * replaces that version once it is accepted.
     */
    private void storeReducedVersion(Entry entry, List<SetAside> page) {
        WriteFailure failure = null;
        for (Entry version : SubstituteEntries.reducedVersions(entry)) {
            failure = log.attempt(session -> session.transaction(() -> {
                log.storeCarefully(session, table.journal(), List.of(version));
                table.recount(session, List.of(version));
            }));
            if (failure == null) {
                return;
            }
        }
        // If an outage has just begun, throw so that this is tried again. Otherwise a run could lose its end.
        if (failure != null
                && !failure.breaksARule()
                && !probe.acceptsItsKind(table.journal(), entry, entriesOf(page))) {
            throw failure.error();
        }
    }

    private static List<Entry> entriesOf(List<SetAside> rows) {
        return rows.stream().map(SetAside::entry).toList();
    }
}
