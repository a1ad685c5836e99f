package io.etltrail.query.internal.format;

import io.etltrail.Total;
import io.etltrail.query.RunDetails;
import io.etltrail.query.StepInfo;
import io.etltrail.query.TotalInfo;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.TableUse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The times, tables and control totals of a run's steps, with the partitions of each step added together. */
public final class StepSums {

    public record TimesOfStep(String step, PhaseTimes info) {}

    public record TableOfStep(String step, TableUse info) {}

    public record TotalOfStep(String step, String name, List<Total> totals) {}

    /**
     * The steps that are added together. Outside partitions, the detail id keeps repeated executions of a step apart.
     */
    private record Group(String name, @Nullable Integer detailId) {
        static Group of(StepInfo step, StepOutline outline) {
            return outline.sharedNameOf(step)
                    .map(name -> new Group(name, null))
                    .orElseGet(() -> new Group(outline.nameOf(step), step.detailId()));
        }
    }

    private StepSums() {}

    public static List<TimesOfStep> times(StepOutline outline) {
        Map<Group, PhaseTimes> sums = new LinkedHashMap<>();
        outline.steps().stream()
                .filter(step -> !step.progress().times().equals(PhaseTimes.UNKNOWN))
                .forEach(step ->
                        sums.merge(Group.of(step, outline), step.progress().times(), StepSums::plus));
        return sums.entrySet().stream()
                .map(sum -> new TimesOfStep(sum.getKey().name(), sum.getValue()))
                .toList();
    }

    public static List<TableOfStep> tables(RunDetails details, StepOutline outline) {
        Map<List<Object>, TableOfStep> sums = new LinkedHashMap<>();
        for (StepInfo step : outline.steps()) {
            for (TableUse use : details.tablesOf(step)) {
                Group group = Group.of(step, outline);
                sums.merge(
                        List.of(group, use.database(), use.table()),
                        new TableOfStep(group.name(), use),
                        (sum, more) -> new TableOfStep(sum.step(), plus(sum.info(), more.info())));
            }
        }
        return List.copyOf(sums.values());
    }

    public static List<TotalOfStep> totals(List<TotalInfo> totals, StepOutline outline) {
        Map<List<Object>, TotalOfStep> sums = new LinkedHashMap<>();
        for (TotalInfo info : totals) {
            // In a running job, a step may have arrived after the outline was read.
            Group group = outline.byDetailId(info.detailId())
                    .map(step -> Group.of(step, outline))
                    .orElseGet(() -> new Group(info.step(), info.detailId()));
            String name = info.total().name();
            sums.computeIfAbsent(List.of(group, name), unused -> new TotalOfStep(group.name(), name, new ArrayList<>()))
                    .totals()
                    .add(info.total());
        }
        return List.copyOf(sums.values());
    }

    private static PhaseTimes plus(PhaseTimes sum, PhaseTimes more) {
        return new PhaseTimes(
                plusTime(sum.readMs(), more.readMs()),
                plusTime(sum.processMs(), more.processMs()),
                plusTime(sum.writeMs(), more.writeMs()),
                plusTime(sum.commitMs(), more.commitMs()));
    }

    private static TableUse plus(TableUse sum, TableUse more) {
        return new TableUse(
                sum.database(),
                sum.table(),
                plusRows(sum.rowsInserted(), more.rowsInserted()),
                plusRows(sum.rowsUpdated(), more.rowsUpdated()),
                plusRows(sum.rowsDeleted(), more.rowsDeleted()),
                plusRows(sum.rowsWritten(), more.rowsWritten()),
                sum.wasRead() || more.wasRead(),
                sum.statements() + more.statements(),
                sum.elapsedMs() + more.elapsedMs());
    }

    /** A partition that never reached a phase adds nothing to it. */
    private static @Nullable Long plusTime(@Nullable Long sum, @Nullable Long more) {
        return sum == null ? more : more == null ? sum : Long.valueOf(sum + more);
    }

    /** One count that the database did not give makes the sum unknown. */
    private static @Nullable Long plusRows(@Nullable Long sum, @Nullable Long more) {
        return sum == null || more == null ? null : sum + more;
    }
}
