package io.etltrail.internal.journal;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the journal positions of the pending writes that have no commit result yet, by transaction. It keeps no rows.
 */
final class OpenTransactions {

    private final Map<Long, Transaction> byFirstPart = new HashMap<>();
    private final TreeMap<Long, Transaction> byPart = new TreeMap<>();
    private final AtomicLong bytes = new AtomicLong();

    /** The commit result that a transaction gets when its process has died, and its counts. */
    record Ending(long lastPart, CommitResult.Kind kind, PendingWrites writes) {}

    private static final class Transaction {

        final long firstPart;
        final Map<Long, Integer> bytesByPart = new LinkedHashMap<>();
        long lastPart;
        PendingWrites newest;
        CommitResult.Kind ifProcessDies = CommitResult.Kind.VOID;

        Transaction(long firstPart, PendingWrites newest) {
            this.firstPart = firstPart;
            this.newest = newest;
        }
    }

    void add(PendingWrites part, long position, int size) {
        PendingWrites counts = part.withRows(List.of());
        Transaction transaction = byFirstPart.computeIfAbsent(
                part.firstPart() == PendingWrites.FIRST ? position : part.firstPart(),
                first -> new Transaction(first, counts));
        transaction.bytesByPart.put(position, size);
        transaction.lastPart = position;
        transaction.newest = counts;
        if (part.commitIsNext()) {
            transaction.ifProcessDies = CommitResult.Kind.IN_DOUBT;
        }
        byPart.put(position, transaction);
        bytes.addAndGet(size);
    }

    /** VOID ends all parts at once. Any other commit result ends one part, and decides what the others will get. */
    void settle(CommitResult commitResult) {
        Transaction transaction = byPart.get(commitResult.pendingAt());
        if (transaction == null) {
            return;
        }
        transaction.ifProcessDies = commitResult.kind();
        for (long part : commitResult.kind() == CommitResult.Kind.VOID
                ? partsWith(commitResult.pendingAt())
                : List.of(commitResult.pendingAt())) {
            byPart.remove(part);
            bytes.addAndGet(-Objects.requireNonNull(transaction.bytesByPart.remove(part)));
        }
        if (transaction.bytesByPart.isEmpty()) {
            byFirstPart.remove(transaction.firstPart);
        }
    }

    /** The positions of the open parts of the transaction that has a part at this one, in order. */
    List<Long> partsWith(long position) {
        Transaction transaction = byPart.get(position);
        return transaction == null ? List.of() : List.copyOf(transaction.bytesByPart.keySet());
    }

    /** The position of the oldest open part, or {@link Long#MAX_VALUE} if there is none. */
    long oldest() {
        return byPart.isEmpty() ? Long.MAX_VALUE : byPart.firstKey();
    }

    @Nullable
    Ending endingOfOldest() {
        if (byPart.isEmpty()) {
            return null;
        }
        Transaction transaction = byPart.firstEntry().getValue();
        long last = byPart.containsKey(transaction.lastPart) ? transaction.lastPart : byPart.firstKey();
        return new Ending(last, transaction.ifProcessDies, transaction.newest);
    }

    /** How much of the journal the open parts take. Any thread may ask. */
    long bytes() {
        return bytes.get();
    }
}
