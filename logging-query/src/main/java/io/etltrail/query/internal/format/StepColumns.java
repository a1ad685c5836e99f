package io.etltrail.query.internal.format;

import static io.etltrail.query.internal.format.Column.left;
import static io.etltrail.query.internal.format.Column.right;

import io.etltrail.Outcome;
import io.etltrail.Total;
import io.etltrail.internal.Text;
import io.etltrail.query.SourceInfo;
import io.etltrail.query.internal.format.StepSums.TableOfStep;
import io.etltrail.query.internal.format.StepSums.TimesOfStep;
import io.etltrail.query.internal.format.StepSums.TotalOfStep;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.TableUse;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The columns in which a terminal and a page show the times, tables, sources and totals of a run's steps. */
public final class StepColumns {
    private static final int CHECKSUM_DIGITS_SHOWN = 12;

    public static final List<Column<TimesOfStep>> TIMES = List.of(
            left("Time in step", TimesOfStep::step),
            time("Read", PhaseTimes::readMs),
            time("Process", PhaseTimes::processMs),
            time("Write", PhaseTimes::writeMs),
            time("Commit", PhaseTimes::commitMs));

    public static final List<Column<TableOfStep>> TABLES = List.of(
            left("Table", row -> row.info().table()),
            Column.<TableOfStep>left("Database", row -> row.info().database()).ifAny(),
            left("Step", TableOfStep::step),
            count("Written", TableUse::rowsWritten),
            count("Inserted", TableUse::rowsInserted).ifAny(),
            count("Updated", TableUse::rowsUpdated).ifAny(),
            count("Deleted", TableUse::rowsDeleted).ifAny(),
            Column.<TableOfStep>left("Read", row -> row.info().wasRead() ? "yes" : "")
                    .ifAny(),
            count("Statements", TableUse::statements),
            right("Time", row -> Display.duration(row.info().elapsedMs())));

    public static final List<Column<TotalOfStep>> TOTALS = List.of(
            left("Total", TotalOfStep::name),
            left("Step", TotalOfStep::step),
            sum("Read", outcome -> true),
            sum("Written", Outcome::isWritten),
            sum("Filtered", Outcome.FILTERED::equals).ifAny(),
            sum("Rejected", Outcome.REJECTED::equals).ifAny(),
            sum("Rolled back", Outcome.ROLLED_BACK::equals).ifAny(),
            sum("Lost", Outcome.LOST::equals).ifAny(),
            sum("In doubt", Outcome.IN_DOUBT::equals).ifAny(),
            Column.<TotalOfStep>right(
                            "Records left out",
                            row -> Display.number(row.totals().stream()
                                    .mapToLong(Total::leftOut)
                                    .sum()))
                    .ifAny());

    private StepColumns() {}

    public static List<Column<SourceInfo>> sources(StepOutline outline) {
        return List.of(
                left("Source", row -> row.input().source()),
                left(
                        "Step",
                        row -> outline.byDetailId(row.detailId())
                                .map(outline::nameOf)
                                .orElse(row.step())),
                right("Rows", row -> Display.number(row.input().rowsRead())),
                Column.<SourceInfo>right("Size", row -> size(row.input().sizeBytes()))
                        .ifAny(),
                Column.<SourceInfo>left("SHA-256", row -> start(row.input().checksum()))
                        .ifAny());
    }

    private static Column<TimesOfStep> time(String title, Function<PhaseTimes, @Nullable Long> ms) {
        return Column.<TimesOfStep>right(title, row -> Display.duration(ms.apply(row.info())))
                .ifAny();
    }

    private static Column<TableOfStep> count(String title, Function<TableUse, @Nullable Long> number) {
        return right(title, row -> Display.number(number.apply(row.info())));
    }

    private static Column<TotalOfStep> sum(String title, Predicate<Outcome> isMeant) {
        return right(title, row -> {
            List<Total> totals = row.totals().stream()
                    .filter(total -> isMeant.test(total.outcome()))
                    .toList();
            BigDecimal sum = totals.stream().map(Total::sum).reduce(BigDecimal.ZERO, BigDecimal::add);
            if (totals.isEmpty()) {
                return "0";
            }
            int decimals = row.totals().stream()
                    .mapToInt(total -> total.sum().scale())
                    .max()
                    .orElseThrow();
            return totals.stream().allMatch(total -> total.amount() == null)
                    ? "unknown"
                    : String.format(Locale.ROOT, "%,." + decimals + "f", sum);
        });
    }

    private static String size(@Nullable Long bytes) {
        return bytes == null ? Display.UNKNOWN : Text.bytes(bytes);
    }

    private static String start(@Nullable String checksum) {
        return checksum == null ? Display.UNKNOWN : Text.start(checksum, CHECKSUM_DIGITS_SHOWN);
    }
}
