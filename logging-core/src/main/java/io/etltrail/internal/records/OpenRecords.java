package io.etltrail.internal.records;

import io.etltrail.Phase;
import io.etltrail.internal.records.TrackedRecord.EarlierAttempts;
import io.etltrail.internal.records.TrackedRecord.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The records of a chunk that the framework may still call back about. It finds the record for a callback's item. */
final class OpenRecords {
    /** Beyond this distance a search also goes backwards, since threads finish their items a little out of order. */
    private static final int NEAR = 64;

    private List<TrackedRecord> records = new ArrayList<>();

    /** Callbacks come in the order of the records, so a search starts where the last one ended. */
    private int searchFrom;

    void add(TrackedRecord record) {
        records.add(record);
    }

    /**
     * Finds the record of a processor's input. If one object was read twice, it prefers the record that has not failed.
     */
    @Nullable
    TrackedRecord toProcess(Object input) {
        TrackedRecord record = find(each -> each.input == input && each.stage == Stage.READ && !each.hasFailed());
        record = record != null ? record : find(each -> each.input == input && each.stage == Stage.READ);
        return record != null ? record : find(each -> each.input == input && each.stage != Stage.WRITTEN);
    }

    @Nullable
    TrackedRecord toWrite(Object output) {
        TrackedRecord record =
                find(each -> each.awaitsWriter() && each.isWrittenAs(output) && !isRefusedByProcessor(each));
        return record != null ? record : find(each -> each.awaitsWriter() && each.isWrittenAs(output));
    }

    /** Finds the record that a skip refers to, and prefers one that has failed. */
    @Nullable
    TrackedRecord toSkip(Predicate<TrackedRecord> isMeant) {
        Predicate<TrackedRecord> unwritten = isMeant.and(each -> each.stage != Stage.WRITTEN);
        TrackedRecord record = find(unwritten.and(TrackedRecord::hasFailed));
        return record != null ? record : find(unwritten);
    }

    @Nullable
    TrackedRecord find(Predicate<TrackedRecord> wanted) {
        int size = records.size();
        for (int distance = 0; distance < size; distance++) {
            if (movesTo((searchFrom + distance) % size, wanted)
                    || (distance >= NEAR && movesTo(Math.floorMod(searchFrom - 1 - distance + NEAR, size), wanted))) {
                return records.get(searchFrom - 1);
            }
        }
        return null;
    }

    /**
     * Detects a reader that reuses one object. Returns the unprocessed records just before the newest that have the
     * same object, if its key has changed since.
     */
    List<TrackedRecord> overwrittenBy(TrackedRecord newest) {
        int end = records.size() - 1;
        int start = end;
        if (end > 0
                && records.get(end - 1).input == newest.input
                && !Objects.equals(records.get(end - 1).key, newest.key)) {
            while (start > 0 && isOverwritable(records.get(start - 1), newest)) {
                start--;
            }
        }
        return start == end ? List.of() : records.subList(start, end);
    }

    void moveOffered(OpenRecords other) {
        records.removeIf(record -> record.stage == Stage.OFFERED && other.records.add(record));
        searchFrom = 0;
    }

    void transactionEnded(boolean committed) {
        records.removeIf(record -> record.stage == Stage.GONE);
        for (TrackedRecord record : records) {
            record.forgetTransaction();
            record.earlierAttempts = record.earlierAttempts == EarlierAttempts.NONE && !committed
                    ? EarlierAttempts.UNDONE
                    : record.earlierAttempts;
        }
        searchFrom = 0;
    }

    /**
     * Removes all records, and returns those without an outcome. Those that the writer already has are marked as
     * possibly in the target, since their transaction may still commit.
     */
    List<TrackedRecord> takeUnlogged() {
        List<TrackedRecord> taken = records;
        records = new ArrayList<>();
        searchFrom = 0;
        taken.removeIf(record -> record.isLogged || record.stage == Stage.GONE);
        taken.forEach(record -> record.earlierAttempts =
                record.awaitsWriter() ? record.earlierAttempts : EarlierAttempts.MAY_BE_IN_TARGET);
        return taken;
    }

    private boolean movesTo(int index, Predicate<TrackedRecord> wanted) {
        TrackedRecord record = records.get(index);
        boolean isWanted = record.stage != Stage.GONE && wanted.test(record);
        searchFrom = isWanted ? index + 1 : searchFrom;
        return isWanted;
    }

    private static boolean isOverwritable(TrackedRecord earlier, TrackedRecord newest) {
        return earlier.input == newest.input && earlier.output() == earlier.input && !earlier.isLogged;
    }

    private static boolean isRefusedByProcessor(TrackedRecord record) {
        TrackedRecord.Failure failure = record.extras().failure;
        return failure != null && failure.phase() == Phase.PROCESS;
    }
}
