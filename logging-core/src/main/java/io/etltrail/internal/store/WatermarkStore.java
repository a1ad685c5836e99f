package io.etltrail.internal.store;

import io.etltrail.Watermark;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Where watermarks are kept, with each window that was opened on them. Values are text. */
public interface WatermarkStore {

    boolean has(String name);

    /**
     * Returns the watermark, and creates it with its first value if it is new. The first value, the overlap and the
     * zone are stored too, so that readers can tell where the next load starts.
     */
    Mark current(Watermark<?> watermark, String kind);

    List<Attempt> attemptsOf(UUID runId);

    /** Whether a run has found this version of the watermark ahead of its source. */
    boolean wasFoundAhead(String name, long version);

    /**
     * Sets the watermark, so that no run that is under way can advance it. Throws if it no longer has the value that
     * was seen.
     */
    void reset(String name, String seen, String to, String by);

    void open(Attempt attempt);

    /** Stores how the attempt ended, and leaves the watermark alone. */
    void close(Attempt attempt);

    /**
     * Closes the attempt of a good load, and moves the watermark to its next mark unless its version has changed
     * meanwhile. Returns {@code ADVANCED}, {@code UNCHANGED} or {@code CONFLICT}.
     */
    Result advance(Attempt attempt);

    /** A watermark. Its version grows with each advance and reset; changedAt tells when its value last changed. */
    record Mark(String kind, String value, long version, Instant changedAt) {}

    /** How an attempt ended. */
    enum Result {
        /** Its run has not ended, or died. */
        OPEN,
        ADVANCED,
        /**
         * Its run succeeded, and the watermark already had the next mark. It keeps its version, so it causes no
         * conflict for another run.
         */
        UNCHANGED,
        /** Its run succeeded, but some rows must be read again. */
        HELD,
        /** Its run did not succeed. */
        FAILED,
        /** Another run or an operator moved the watermark first. */
        CONFLICT,
        /** An operator set the watermark, or a run did because it had been ahead of its source. */
        RESET
    }

    /**
     * One run's use of a window.
     *
     * @param version the watermark's version when the window was fixed
     * @param nextMark where it moves the watermark: the window's end, or earlier if that is in the future
     * @param markIsAhead whether the watermark was ahead of its source, which is then why it is held
     * @param heldBecause why this window must not advance the watermark, even after a restart
     */
    record Attempt(
            String watermark,
            UUID runId,
            long version,
            String from,
            String to,
            String nextMark,
            boolean passesRejects,
            boolean markIsAhead,
            Result result,
            @Nullable String heldBecause) {

        public Attempt as(UUID run, Result newResult, @Nullable String whyHeld) {
            return new Attempt(
                    watermark, run, version, from, to, nextMark, passesRejects, markIsAhead, newResult, whyHeld);
        }
    }
}
