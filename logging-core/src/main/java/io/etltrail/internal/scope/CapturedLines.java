package io.etltrail.internal.scope;

import io.etltrail.CaptureLevel;
import io.etltrail.spi.EventEntry;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns the lines that one step's threads log into events. Each level has its own limit, so that many INFO lines cannot
 * crowd out an error.
 */
final class CapturedLines {
    private static final int MOST_IN_A_STEP = 100;

    /** A run can have thousands of partitions, all with the same complaint. */
    private static final int MOST_IN_A_RUN = 2_000;

    /** What a driver or Spring JDBC logs below these classes is about the store, and not about the step's work. */
    private static final String SQL_OF_THE_STORE = "io.etltrail.jdbc.internal.sql.";

    /** How many lines there were of each level. */
    static final class Tally {
        private final Map<CaptureLevel, AtomicLong> counts = new ConcurrentSkipListMap<>();

        long count(CaptureLevel level) {
            AtomicLong count = counts.get(level);
            return count == null ? 0 : count.get();
        }

        long next(CaptureLevel level) {
            return counts.computeIfAbsent(level, unused -> new AtomicLong()).incrementAndGet();
        }
    }

    private final StepScope step;
    private final Tally seen = new Tally();
    private final Tally leftOut = new Tally();

    CapturedLines(StepScope step) {
        this.step = step;
    }

    /** It must be called from within the logging framework, since the stack tells who wrote the line. */
    void add(CaptureLevel level, String logger, Supplier<@Nullable String> message, @Nullable Throwable error) {
        // Beyond the limit the stack is not searched, so that a flood costs the job only a count.
        if (!step.logs(eventOf(level)) || (seen.count(level) < MOST_IN_A_STEP && isAboutTheStore())) {
            return;
        }
        if (seen.next(level) <= MOST_IN_A_STEP && step.run().capturedInRun.next(level) <= MOST_IN_A_RUN) {
            raise(level, () -> step.redactor().logLine(logger, message.get(), error));
        } else if (leftOut.next(level) == 1) {
            // Says so now, because a killed process would never log the final count.
            raise(
                    level,
                    () -> String.format(
                            Locale.ROOT,
                            "Further %s lines are only counted. A step keeps %,d, and a run %,d.",
                            level,
                            MOST_IN_A_STEP,
                            MOST_IN_A_RUN));
        }
    }

    void reportLeftOut() {
        leftOut.counts.forEach((level, lines) -> raise(
                level,
                () -> String.format(
                        Locale.ROOT, "%s lines of the application's logging left out: %,d.", level, lines.get())));
    }

    private static boolean isAboutTheStore() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith(SQL_OF_THE_STORE)));
    }

    private void raise(CaptureLevel level, Supplier<@Nullable String> message) {
        step.raise(eventOf(level), message, EventEntry.CAPTURED, null);
    }

    private static String eventOf(CaptureLevel level) {
        return switch (level) {
            case ERROR -> EventEntry.ERROR;
            case WARN -> EventEntry.WARNING;
            default -> EventEntry.INFORMATION;
        };
    }
}
