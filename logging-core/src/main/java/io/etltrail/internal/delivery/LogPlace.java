package io.etltrail.internal.delivery;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/**
 * Where a log is at one moment. A log that hangs may yet store the batch that it has, and then goes on from its end.
 *
 * @param batchEnd the end of the last batch that it was given, or the cursor if that is later
 * @param batchIsStored completes once that is known
 */
record LogPlace(long cursor, long batchEnd, CompletableFuture<Boolean> batchIsStored) {

    /**
     * Reports what the log loses of the dropped entries. Those in its batch count only once that has failed.
     *
     * @param dropped how many lie from each position to the next
     */
    void reportLosses(NavigableMap<Long, Long> dropped, LongConsumer losses) {
        long inBatch = sum(dropped.subMap(cursor, batchEnd));
        losses.accept(sum(dropped.tailMap(batchEnd)));
        var unused = batchIsStored.thenAccept(isStored -> losses.accept(isStored ? 0 : inBatch));
    }

    private static long sum(Map<Long, Long> entries) {
        return entries.values().stream().mapToLong(Long::longValue).sum();
    }
}
