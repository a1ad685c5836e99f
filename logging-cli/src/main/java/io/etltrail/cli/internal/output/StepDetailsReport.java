package io.etltrail.cli.internal.output;

import io.etltrail.query.LogReader;
import io.etltrail.query.RunDetails;
import io.etltrail.query.SourceInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.internal.format.Column;
import io.etltrail.query.internal.format.Field;
import io.etltrail.query.internal.format.Fields;
import io.etltrail.query.internal.format.StepColumns;
import io.etltrail.query.internal.format.StepOutline;
import io.etltrail.query.internal.format.StepSums;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The part of a run's report that says where its steps' time went, and which tables and files they used. */
final class StepDetailsReport {

    private static final int ROWS_SHOWN = 30;
    private final LogReader log;
    private final RunDetails details;

    StepDetailsReport(LogReader log, RunDetails details) {
        this.log = log;
        this.details = details;
    }

    void print(PrintWriter out, StepOutline outline) {
        section(out, StepColumns.TIMES, StepSums.times(outline));
        section(out, StepColumns.TABLES, StepSums.tables(details, outline));
        section(out, StepColumns.sources(outline), log.sources(details.run(), ROWS_SHOWN + 1));
    }

    /** Adds the steps, each with its tables and sources, and what explains the slowest. */
    void addTo(Map<String, @Nullable Object> report) {
        Map<Integer, List<SourceInfo>> sources = log.sources(details.run(), Integer.MAX_VALUE).stream()
                .collect(Collectors.groupingBy(SourceInfo::detailId));
        report.put(
                "steps",
                details.steps().stream()
                        .map(step -> valuesOf(step, sources.getOrDefault(step.detailId(), List.of())))
                        .toList());
        report.put(
                "slowest_step",
                details.slowestStep() == null ? null : details.slowestStep().name());
        report.put("slowest_phase", InsightViews.name(details.slowestStepsTime().phase()));
        report.put("slowest_table", InsightViews.name(details.slowestStepsTime().table()));
    }

    private Map<String, @Nullable Object> valuesOf(StepInfo step, List<SourceInfo> sources) {
        Map<String, @Nullable Object> values = Views.STEPS.valuesOf(step);
        values.put("tables", Field.valuesOfAll(Fields.TABLE, details.tablesOf(step)));
        values.put("sources", (Iterable<?>) () -> sources.stream()
                .<Object>map(source -> Field.valuesOf(Fields.INPUT, source.input()))
                .iterator());
        return values;
    }

    private static <T> void section(PrintWriter out, List<Column<T>> columns, List<T> rows) {
        if (!rows.isEmpty()) {
            out.println();
            Table.print(out, columns, rows.stream().limit(ROWS_SHOWN).toList());
        }
        if (rows.size() > ROWS_SHOWN) {
            out.println("and more; --json shows all");
        }
    }
}
