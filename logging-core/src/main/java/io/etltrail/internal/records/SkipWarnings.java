package io.etltrail.internal.records;

import io.etltrail.Step;
import io.etltrail.internal.Text;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordRow;
import java.util.Locale;

/** Logs a warning event for each of a step's first skips. Callers lock the step's {@link StepRecords}. */
final class SkipWarnings {

    /** Further warnings would only repeat the record log, which has a row for every skip. */
    private static final int MAX_WARNINGS = 100;

    private final Step step;
    private long skips;

    SkipWarnings(Step step) {
        this.step = step;
    }

    /** The warning gives the record's position and not its key, so that an erased key does not survive in an event. */
    void skipped(long position, RecordRow.Rejection why) {
        if (++skips <= MAX_WARNINGS) {
            warn("Skipped record " + position + " in " + why.phase().name().toLowerCase(Locale.ROOT) + ": "
                    + Text.firstLine(why.message()));
        }
    }

    void stepEnds() {
        if (skips > MAX_WARNINGS) {
            warn("Skipped " + (skips - MAX_WARNINGS) + " more records. The record log has each of them.");
        }
    }

    private void warn(String message) {
        step.event(EventEntry.WARNING, message, EventEntry.SKIPPED, null);
    }
}
