package io.etltrail.console.internal;

import io.etltrail.Status;
import io.etltrail.query.internal.format.Display;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** How many of some runs or steps have each status. There is at least one. */
record Tally(Map<Status, Long> counts) {

    static final List<Status> WORST_FIRST = List.of(
            Status.FAILED,
            Status.ABANDONED,
            Status.UNRESPONSIVE,
            Status.COMPLETED_WITH_ERRORS,
            Status.RUNNING,
            Status.STOPPED,
            Status.SUCCEEDED);

    Status worst() {
        return WORST_FIRST.stream().filter(counts::containsKey).findFirst().orElseThrow();
    }

    String tone() {
        return Figures.toneOf(worst());
    }

    long total() {
        return counts.values().stream().mapToLong(count -> count).sum();
    }

    /** Such as "1 failed, 3 succeeded". */
    String words() {
        return WORST_FIRST.stream()
                .filter(counts::containsKey)
                .map(status -> Display.number(counts.get(status)) + " "
                        + status.name().toLowerCase(Locale.ROOT).replace('_', ' '))
                .collect(Collectors.joining(", "));
    }
}
