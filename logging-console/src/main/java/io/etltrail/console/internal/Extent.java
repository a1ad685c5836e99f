package io.etltrail.console.internal;

import io.etltrail.query.Progress;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.Stream;

/** The time from the first start of some runs or steps to their last end, in epoch milliseconds. */
record Extent(long from, long to) {

    /** Empty if none has a start. One that is running ends now. */
    static Optional<Extent> of(Stream<Progress> all) {
        LongSummaryStatistics times = new LongSummaryStatistics();
        all.forEach(each -> {
            if (each.startedAt() != null) {
                long start = each.startedAt().toEpochMilli();
                times.accept(start);
                times.accept(start + each.msSoFarOrZero());
            }
        });
        return times.getCount() == 0 ? Optional.empty() : Optional.of(new Extent(times.getMin(), times.getMax()));
    }

    long ms() {
        return to - from;
    }
}
