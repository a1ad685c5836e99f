package io.etltrail;

import org.jspecify.annotations.Nullable;

/**
 * An expectation that was not met.
 *
 * @param step the name of the step or flow, or null if the expectation applies to the whole run
 * @param expectation one of the constants here, or the name of a check of your own
 */
public record Breach(@Nullable String step, String expectation, String expected, String actual) {

    public static final String MIN_ROWS = "min-rows";
    public static final String MAX_REJECT_PERCENT = "max-reject-percent";
    public static final String NEW_INPUT = "new-input";

    /** Describes the breach in one sentence: where it happened, what was expected and what was found. */
    public String message() {
        return (step == null ? "The run" : "The step '" + step + "'") + " breached " + expectation + ": expected "
                + expected + ", found " + actual + ".";
    }
}
