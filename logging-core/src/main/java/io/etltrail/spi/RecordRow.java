package io.etltrail.spi;

import io.etltrail.Outcome;
import io.etltrail.Phase;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one record.
 *
 * @param position its place in the step's input in this run, from 1
 * @param key its business key; for an unreadable line, the resource and line number; else null
 * @param startedAtMs when it was read, in milliseconds since the epoch
 * @param endedAtMs when its outcome was known
 */
public record RecordRow(
        long position,
        @Nullable String key,
        Outcome outcome,
        @Nullable Rejection rejection,
        Map<String, String> attributes,
        long startedAtMs,
        long endedAtMs) {

    public RecordRow endedAs(Outcome newOutcome, long atMs) {
        return new RecordRow(
                position, key, newOutcome, rejection, attributes, startedAtMs, Math.max(startedAtMs, atMs));
    }

    /** Why a record was rejected. */
    public record Rejection(Phase phase, String code, String message) {}
}
