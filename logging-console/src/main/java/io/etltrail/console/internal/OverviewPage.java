package io.etltrail.console.internal;

import io.etltrail.query.LogReader;
import io.etltrail.query.WatermarkHold;
import io.etltrail.query.WatermarkInfo;
import io.etltrail.query.internal.format.Display;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every job, with what needs attention first, and every watermark. */
final class OverviewPage {

    record WatermarkView(WatermarkInfo info, @Nullable WatermarkHold hold) {

        /** A value as it is stored, and as a moment if it is one. */
        record Value(String text, @Nullable Moment moment) {}

        Value value() {
            return of(info.value());
        }

        Value nextFrom() {
            return of(Objects.requireNonNullElse(info.nextFrom(), Display.UNKNOWN));
        }

        private Value of(String text) {
            try {
                return new Value(text, info.kind().equals("Instant") ? new Moment(Instant.parse(text)) : null);
            } catch (DateTimeParseException unknownOrSetByHand) {
                return new Value(text, null);
            }
        }

        Moment changed() {
            return new Moment(info.changedAt());
        }

        @Nullable
        Moment heldSince() {
            return hold == null ? null : new Moment(hold.since());
        }

        @Nullable
        String holdLink() {
            return hold == null ? null : QueryString.link("run", "id", hold.runId());
        }
    }

    private OverviewPage() {}

    static PageModel of(LogReader log) {
        List<JobView> jobs = JobView.of(log, log.healthOfAll(null));
        List<JobView> troubled = jobs.stream().filter(job -> !job.info().isOk()).toList();
        long running =
                jobs.stream().filter(job -> !job.info().running().isEmpty()).count();
        Map<String, WatermarkHold> holds = log.holds();
        String headline;
        if (!troubled.isEmpty()) {
            headline = count(troubled.size(), "job needs", "jobs need") + " attention";
        } else if (!holds.isEmpty()) {
            headline = count(holds.size(), "watermark is", "watermarks are") + " held";
        } else {
            headline = "Nothing needs attention";
        }
        return new PageModel("overview", "Jobs")
                .with("headline", headline)
                .with(
                        "summary",
                        count(jobs.size(), "job", "jobs") + ", " + running + " running"
                                + (holds.isEmpty() || troubled.isEmpty()
                                        ? ""
                                        : ", " + count(holds.size(), "watermark", "watermarks") + " held"))
                .withList("troubled", troubled)
                .data("jobs", jobs)
                .data(
                        "watermarks",
                        log.watermarks().stream()
                                .map(mark -> new WatermarkView(mark, holds.get(mark.name())))
                                .toList())
                .live(15);
    }

    private static String count(int number, String one, String several) {
        return number + " " + (number == 1 ? one : several);
    }
}
