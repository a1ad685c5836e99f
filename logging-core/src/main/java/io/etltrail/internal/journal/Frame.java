package io.etltrail.internal.journal;

import io.etltrail.spi.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one call appends: all of it survives a crash, or none.
 *
 * @param commitResult the result of the pending writes in an earlier frame
 * @param pending writes whose commit is about to be tried
 * @param carried whether the entries only repeat what was open when a segment began, and are not to be delivered
 * @param was in a thinned segment, the frame's original offsets, which still define its position
 */
public record Frame(
        List<Entry> entries,
        @Nullable CommitResult commitResult,
        @Nullable PendingWrites pending,
        boolean carried,
        @Nullable Extent was) {

    /** Offsets in a segment. */
    public record Extent(int start, int end) {}

    public Frame(List<Entry> entries, @Nullable CommitResult commitResult, @Nullable PendingWrites pending) {
        this(entries, commitResult, pending, false, null);
    }

    public static Frame of(List<Entry> entries) {
        return new Frame(entries, null, null);
    }
}
