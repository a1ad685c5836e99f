package io.etltrail.console.internal;

import org.jspecify.annotations.Nullable;

/**
 * A row in a table of steps: one step, the total of several, or a link to those that are left out.
 *
 * @param figures null for the steps that are left out
 * @param total what the row is the total of; null for one step
 * @param reason its error or exit status, unless the page shows that elsewhere
 */
record StepRow(
        String name,
        String link,
        int depth,
        @Nullable Figures figures,
        Timeline.@Nullable Bar bar,
        @Nullable String total,
        @Nullable String reason) {

    static StepRow leftOut(String text, String link, int depth) {
        return new StepRow(text, link, depth, null, null, null, null);
    }

    String indent() {
        return indentOf(depth);
    }

    /** The CSS class that indents a step. */
    static String indentOf(int depth) {
        return "depth" + Math.min(depth, 4);
    }
}
