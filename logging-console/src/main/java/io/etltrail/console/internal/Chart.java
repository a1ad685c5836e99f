package io.etltrail.console.internal;

import io.etltrail.Count;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.MeasuredRun.Unusual;
import io.etltrail.query.Progress;
import io.etltrail.query.RunSummary;
import io.etltrail.query.internal.format.Display;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A bar for each run or span of time, the newest at the right. Coordinates are percentages, so that the chart fits any
 * width.
 *
 * @param top the value at the top edge, in words
 */
record Chart(
        String name,
        List<Bar> bars,
        String top,
        @Nullable Line usual,
        @Nullable Moment from,
        @Nullable Moment to) {

    /** With more runs than these, a bar is a span of time. */
    static final int MOST_BARS = 100;

    /** A sparkline has room for so many runs, so that those of all jobs line up. */
    private static final int SLOTS_OF_A_SPARKLINE = 30;

    private static final double WIDEST_BAR = 0.06;

    /** The minimum height of a bar, so that the smallest run can still be seen and clicked. */
    private static final double LEAST_HEIGHT = 0.04;

    private static final double HEIGHT_OF_NOTHING = 0.01;

    record Bar(Point point, String x, String width, String y, String height) {}

    record Line(String y, String label) {}

    /** The data of one bar. A point without a link is not drawn, and leaves a gap. */
    record Point(
            @Nullable Long value,
            String tone,
            boolean marked,
            @Nullable String link,
            String summary) {}

    /** Returns an empty list if there are no runs. */
    static List<Chart> ofRuns(List<MeasuredRun> newestFirst) {
        if (newestFirst.isEmpty()) {
            return List.of();
        }
        MeasuredRun newest = newestFirst.get(0);
        Instant from = newestFirst.get(newestFirst.size() - 1).run().progress().startedAt();
        List<Point> rows = pointsOfRuns(newestFirst, Progress::rows, Set.of(Unusual.MANY_ROWS, Unusual.FEW_ROWS));
        List<Point> rejected =
                pointsOfRuns(newestFirst, run -> run.counts().get(Count.REJECTED), Set.of(Unusual.MANY_REJECTS));
        return Stream.of(
                        of("Duration", durations(newestFirst), Display::duration, newest.usualMs(), 1),
                        of("Rows", rows, Display::number, newest.usualRows(), 1),
                        of("Rejected", rejected, Display::number, null, 1))
                .map(chart -> chart.between(from, newest.run().progress().startedAt()))
                .toList();
    }

    static Chart sparkline(List<MeasuredRun> newestFirst) {
        return of("Duration", durations(newestFirst), Display::duration, null, SLOTS_OF_A_SPARKLINE);
    }

    private static List<Point> durations(List<MeasuredRun> newestFirst) {
        return pointsOfRuns(newestFirst, Progress::msSoFar, Set.of(Unusual.SLOW, Unusual.FAST));
    }

    private static List<Point> pointsOfRuns(
            List<MeasuredRun> newestFirst, Function<Progress, @Nullable Long> value, Set<Unusual> marks) {
        List<Point> points = new ArrayList<>();
        for (MeasuredRun each : newestFirst) {
            RunView run = RunView.of(each);
            points.add(
                    0,
                    new Point(
                            value.apply(each.run().progress()),
                            run.figures().tone(),
                            each.unusual().stream().anyMatch(marks::contains),
                            run.link(),
                            run.summary()));
        }
        return points;
    }

    /** A span has the colour of its worst run. */
    static List<Chart> ofSpans(List<RunSummary> spans, @Nullable Long usualMs, Function<RunSummary, String> link) {
        return Stream.of(
                        of(
                                "Longest duration",
                                points(spans, RunSummary::longestMs, link),
                                Display::duration,
                                usualMs,
                                1),
                        of("Rows", points(spans, RunSummary::rows, link), Display::number, null, 1),
                        of(
                                "Rejected",
                                points(spans, span -> span.counts().get(Count.REJECTED), link),
                                Display::number,
                                null,
                                1))
                .map(chart -> chart.between(
                        spans.get(0).since(), spans.get(spans.size() - 1).until()))
                .toList();
    }

    private static List<Point> points(
            List<RunSummary> spans, Function<RunSummary, @Nullable Long> value, Function<RunSummary, String> link) {
        return spans.stream()
                .map(span -> span.runs().isEmpty()
                        ? new Point(null, "", false, null, "")
                        : new Point(
                                value.apply(span),
                                new Tally(span.runs()).tone(),
                                false,
                                link.apply(span),
                                "From " + new Moment(span.since()).full() + ": " + new Tally(span.runs()).words()
                                        + ", the longest " + Display.duration(span.longestMs()) + ", " + span.counts()))
                .toList();
    }

    private static Chart of(
            String name, List<Point> oldestFirst, Function<Long, String> words, @Nullable Long usual, int leastSlots) {
        long top = Stream.concat(Stream.of(0L, usual), oldestFirst.stream().map(Point::value))
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        double scale = 1.0 / Math.max(1, top);
        double slot = 1.0 / Math.max(leastSlots, oldestFirst.size());
        double width = Math.min(WIDEST_BAR, 0.72 * slot);
        List<Bar> bars = new ArrayList<>();
        for (int i = 0; i < oldestFirst.size(); i++) {
            Point point = oldestFirst.get(i);
            long value = Objects.requireNonNullElse(point.value(), 0L);
            double height = value == 0 ? HEIGHT_OF_NOTHING : Math.max(LEAST_HEIGHT, value * scale);
            if (point.link() != null) {
                bars.add(new Bar(
                        point,
                        percent(1 - (oldestFirst.size() - i - 0.5) * slot - width / 2),
                        percent(width),
                        percent(1 - height),
                        percent(height)));
            }
        }
        Line line = usual == null ? null : new Line(percent(1 - usual * scale), words.apply(usual));
        return new Chart(name, bars, words.apply(top), line, null, null);
    }

    private Chart between(@Nullable Instant first, @Nullable Instant last) {
        return new Chart(name, bars, top, usual, Moment.of(first), Moment.of(last));
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * Math.max(0, Math.min(1, share)));
    }
}
