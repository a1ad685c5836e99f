package io.etltrail.batch.internal.tracking;

import io.etltrail.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The items of a chunk that have no outcome yet, and how to find the one that a callback means. */
final class OpenItems {

    private final List<Item> items = new ArrayList<>();

    /** Callbacks come in the order of the items, so a search starts where the last one ended. */
    private int searchFrom;

    void add(Item item) {
        items.add(item);
    }

    void remove(Item item) {
        items.remove(item);
    }

    List<Item> written() {
        return items.stream().filter(item -> item.written).toList();
    }

    /** Of two positions that hold one instance, the one that has not failed is the one that Batch still processes. */
    @Nullable
    Item claim(Object input) {
        Item item = find(each -> each.input == input && !each.processed && each.error == null);
        item = item != null ? item : find(each -> each.input == input && !each.processed);
        item = item != null ? item : find(each -> each.input == input && !each.written);
        if (item != null) {
            item.processed = true;
        }
        return item;
    }

    @Nullable
    Item toWrite(Object output) {
        Item item = find(each -> !each.written && each.isWrittenAs(output) && !isRefusedByProcessor(each));
        return item != null ? item : find(each -> !each.written && each.isWrittenAs(output));
    }

    @Nullable
    Item find(Predicate<Item> wanted) {
        int size = items.size();
        for (int i = 0; i < size; i++) {
            int index = (searchFrom + i) % size;
            Item item = items.get(index);
            if (!item.settled && wanted.test(item)) {
                searchFrom = index + 1;
                return item;
            }
        }
        return null;
    }

    void transactionEnded(boolean writesAreSettled, boolean committed, boolean canRollBack) {
        items.removeIf(item -> item.settled || (item.written && writesAreSettled));
        for (Item item : items) {
            item.resetAttempt();
            item.undone |= !committed;
            item.mayBeInTarget |= !committed && item.offered && !canRollBack;
        }
        searchFrom = 0;
    }

    /** Those in a transaction that is still open may yet be committed. */
    List<Item> takeAll() {
        List<Item> open = new ArrayList<>(items);
        open.removeIf(item -> item.settled);
        open.forEach(item -> item.mayBeInTarget |= item.written);
        items.clear();
        searchFrom = 0;
        return open;
    }

    private static boolean isRefusedByProcessor(Item item) {
        return item.error != null && item.errorPhase == Phase.PROCESS;
    }
}
