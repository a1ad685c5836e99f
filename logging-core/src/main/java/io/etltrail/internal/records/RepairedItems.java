package io.etltrail.internal.records;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Links a record that a repair run loads again to its original failure. The repair's reader announces the failure, and
 * the next record that the same thread reads is marked with it.
 */
final class RepairedItems {
    private record Announced(String failure, @Nullable String key) {}

    private final Map<Thread, Announced> byThread = new ConcurrentHashMap<>();

    void announce(String failure, @Nullable String key) {
        byThread.put(Thread.currentThread(), new Announced(failure, key));
    }

    boolean isAnnounced() {
        return byThread.containsKey(Thread.currentThread());
    }

    void mark(TrackedRecord record) {
        Announced announced = byThread.isEmpty() ? null : byThread.remove(Thread.currentThread());
        if (announced != null) {
            record.extrasToChange().repairOf = announced.failure();
            record.key = record.key == null ? announced.key() : record.key;
        }
    }
}
