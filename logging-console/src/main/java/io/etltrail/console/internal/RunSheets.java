package io.etltrail.console.internal;

import io.etltrail.console.internal.Sheet.Segment;
import io.etltrail.query.LogReader;
import io.etltrail.query.RunDetails;
import io.etltrail.query.SourceInfo;
import io.etltrail.query.TotalInfo;
import io.etltrail.query.internal.format.StepColumns;
import io.etltrail.query.internal.format.StepOutline;
import io.etltrail.query.internal.format.StepSums;
import io.etltrail.query.internal.format.StepSums.TableOfStep;
import io.etltrail.query.internal.format.StepSums.TimesOfStep;
import io.etltrail.spi.PhaseTimes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The part of a run's page that has its control totals, its time by phase, its tables and its files. */
final class RunSheets {
    private static final List<String> PHASES = List.of("read", "process", "write", "commit");

    private RunSheets() {}

    static void add(PageModel page, LogReader log, RunDetails details, StepOutline outline) {
        List<TotalInfo> totals = log.totals(details.run());
        List<TimesOfStep> times = StepSums.times(outline);
        List<TableOfStep> tables = StepSums.tables(details, outline);
        List<SourceInfo> sources = log.sources(details.run(), Sheet.MOST_LINES + 1);
        long longest = times.stream()
                .mapToLong(row -> LongStream.of(msOf(row.info())).sum())
                .max()
                .orElse(0);
        List<Sheet> sheets = Stream.of(
                        Sheet.of("totals", "Control totals", StepColumns.TOTALS, StepSums.totals(totals, outline)),
                        Sheet.of("phases", "Time by phase", StepColumns.TIMES, times, row -> bar(row.info(), longest)),
                        Sheet.of("tables", "Tables", StepColumns.TABLES, tables),
                        Sheet.of("sources", "Files and addresses", StepColumns.sources(outline), sources))
                .filter(Objects::nonNull)
                .toList();
        page.data("totals", totals)
                .data("times", times)
                .data("tables", tables)
                .data("sources", sources.stream().limit(Sheet.MOST_LINES).toList())
                .data("hasMoreSources", sources.size() > Sheet.MOST_LINES)
                .withList("sheets", sheets);
    }

    private static List<Segment> bar(PhaseTimes times, long longest) {
        List<Segment> segments = new ArrayList<>();
        long[] ms = msOf(times);
        double x = 0;
        for (int i = 0; i < ms.length; i++) {
            if (ms[i] > 0) {
                double width = (double) ms[i] / longest;
                segments.add(new Segment(PHASES.get(i), Chart.percent(x), Chart.percent(width)));
                x += width;
            }
        }
        return segments;
    }

    private static long[] msOf(PhaseTimes times) {
        return Stream.of(times.readMs(), times.processMs(), times.writeMs(), times.commitMs())
                .mapToLong(ms -> Objects.requireNonNullElse(ms, 0L))
                .toArray();
    }
}
