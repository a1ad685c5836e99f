package io.etltrail.spi;

import org.jspecify.annotations.Nullable;

/**
 * Something is missing here, so a run's log is incomplete.
 *
 * @param source a run or step that it belonged to; null if it may be of any run that was open in this journal
 * @param entries how many records and events are missing, or 0 if that is not known
 */
public record GapEntry(@Nullable Source source, long entries, String reason) implements Entry {

    public GapEntry(String reason) {
        this(null, 0, reason);
    }
}
