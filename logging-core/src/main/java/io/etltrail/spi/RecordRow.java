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
 * @param rejection why it was rejected; a record with another outcome may have a reason too
 * @param startedAtMs when it was read, in milliseconds since the epoch
 * @param endedAtMs when its outcome was known
 * @param origin where it was read, if its reader tells
 * @param kind what its key identifies; null means its step's {@linkplain StepEntry#usualKind usual kind}
 * @param input the kept input of a failed record; always null for a provider other than the store
 */
public record RecordRow(
        long position,
        @Nullable String key,
        Outcome outcome,
        @Nullable Rejection rejection,
        Map<String, String> attributes,
        long startedAtMs,
        long endedAtMs,
        @Nullable Origin origin,
        @Nullable String kind,
        @Nullable RecordInput input) {

    /** A record without its input. */
    public RecordRow(
            long position,
            @Nullable String key,
            Outcome outcome,
            @Nullable Rejection rejection,
            Map<String, String> attributes,
            long startedAtMs,
            long endedAtMs,
            @Nullable Origin origin,
            @Nullable String kind) {
        this(position, key, outcome, rejection, attributes, startedAtMs, endedAtMs, origin, kind, null);
    }

    /** A record of its step's usual kind. */
    public RecordRow(
            long position,
            @Nullable String key,
            Outcome outcome,
            @Nullable Rejection rejection,
            Map<String, String> attributes,
            long startedAtMs,
            long endedAtMs,
            @Nullable Origin origin) {
        this(position, key, outcome, rejection, attributes, startedAtMs, endedAtMs, origin, null);
    }

    /** A record of unknown origin. */
    public RecordRow(
            long position,
            @Nullable String key,
            Outcome outcome,
            @Nullable Rejection rejection,
            Map<String, String> attributes,
            long startedAtMs,
            long endedAtMs) {
        this(position, key, outcome, rejection, attributes, startedAtMs, endedAtMs, null);
    }

    public RecordRow endedAs(Outcome newOutcome, long atMs) {
        return new RecordRow(
                position,
                key,
                newOutcome,
                rejection,
                attributes,
                startedAtMs,
                Math.max(startedAtMs, atMs),
                origin,
                kind,
                input);
    }

    @SuppressWarnings("ReferenceEquality") // It only spares the copy.
    public RecordRow withInput(@Nullable RecordInput other) {
        return other == input
                ? this
                : new RecordRow(
                        position, key, outcome, rejection, attributes, startedAtMs, endedAtMs, origin, kind, other);
    }

    public RecordRow withKind(@Nullable String newKind) {
        return new RecordRow(
                position, key, outcome, rejection, attributes, startedAtMs, endedAtMs, origin, newKind, input);
    }

    /** Why a record was rejected, or otherwise not written. */
    public record Rejection(Phase phase, String code, String message) {}

    /**
     * Where a record was read.
     *
     * @param source a file's full path, or an address without its secrets
     * @param line the line, from 1; or 0 if it is unknown
     */
    public record Origin(String source, long line) {}
}
