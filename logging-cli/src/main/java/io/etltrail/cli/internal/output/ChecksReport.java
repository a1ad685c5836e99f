package io.etltrail.cli.internal.output;

import io.etltrail.query.LogReader;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.Field;
import io.etltrail.query.internal.format.Fields;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.query.internal.format.StepColumns;
import io.etltrail.query.internal.format.StepOutline;
import io.etltrail.query.internal.format.StepSums;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The part of a run's report that gives its breaches, its control totals, and the files that were loaded before. */
final class ChecksReport {
    private static final int LINES_SHOWN = 10;

    private final LogReader log;
    private final RunInfo run;

    ChecksReport(LogReader log, RunInfo run) {
        this.log = log;
        this.run = run;
    }

    void addTo(Map<String, @Nullable Object> report) {
        report.put("breaches", Field.valuesOfAll(Fields.BREACH, log.breaches(run)));
        report.put("totals", Field.valuesOfAll(Fields.TOTAL, log.totals(run)));
        report.put("loaded_before", Field.valuesOfAll(Fields.EARLIER_LOAD, log.earlierLoads(run, Integer.MAX_VALUE)));
    }

    /** Gives each fact with its label. */
    void facts(BiConsumer<String, String> fact) {
        some("Breach", Phrases.breaches(run, log.breaches(run)), fact);
        some("Not new", Phrases.earlierLoads(log.earlierLoads(run, LINES_SHOWN + 1)), fact);
    }

    void printTotals(PrintWriter out, StepOutline outline) {
        List<StepSums.TotalOfStep> totals = StepSums.totals(log.totals(run), outline);
        if (!totals.isEmpty()) {
            out.println();
            Table.print(out, StepColumns.TOTALS, totals);
        }
    }

    private static void some(String label, List<String> texts, BiConsumer<String, String> fact) {
        texts.stream().limit(LINES_SHOWN).forEach(text -> fact.accept(label, text));
        if (texts.size() > LINES_SHOWN) {
            fact.accept("", "and more; --json shows all");
        }
    }
}
