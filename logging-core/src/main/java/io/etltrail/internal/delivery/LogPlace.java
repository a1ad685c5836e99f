package io.etltrail.internal.delivery;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/**
 * A log's position in the journal at one moment. A log that hangs may still store its current batch, and would then
 * continue from the end of that batch.
 *
 * @param batchEnd the end of the last batch that it was given, or the cursor if that is later
 * @param batchIsStored completes once it is known whether the log has stored that batch
 */
record LogPlace(long cursor, long batchEnd, CompletableFuture<Boolean> batchIsStored) {

    /**
     * Reports how many of the dropped entries this log loses. Those in its current batch count only if that batch
     * fails.
     *
     * @param dropped how many entries were dropped between each position and the next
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
