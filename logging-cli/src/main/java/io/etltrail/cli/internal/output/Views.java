package io.etltrail.cli.internal.output;

import static io.etltrail.query.internal.format.Column.left;
import static io.etltrail.query.internal.format.Column.right;

import io.etltrail.Count;
import io.etltrail.internal.delivery.Replay;
import io.etltrail.query.EventInfo;
import io.etltrail.query.Progress;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.WatermarkInfo;
import io.etltrail.query.WindowInfo;
import io.etltrail.query.internal.format.Column;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Field;
import io.etltrail.query.internal.format.Fields;
import io.etltrail.query.internal.format.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The view of each kind of row. */
public final class Views {

    private static final Set<Count> ALWAYS_SHOWN = Set.of(Count.READ, Count.WRITTEN, Count.REJECTED);

    /**
     * The run's fields without the exit code and description. A view that adds fields puts them between these and the
     * exit fields, so that existing CSV columns keep their positions.
     */
    static final View<RunInfo> RUNS_WITHOUT_EXIT = new View<>(
            Fields.join(
                    List.of(
                            right("RUN", run -> Integer.toString(run.masterId())),
                            left("JOB", RunInfo::job),
                            left("STARTED", run -> Display.time(run.progress().startedAt()))),
                    progressColumns(RunInfo::progress, Set.of(Count.LOST, Count.IN_DOUBT)),
                    List.of(logColumn(run -> run), left("RUN ID", RunInfo::runId))),
            Fields.RUN_WITHOUT_EXIT);

    public static final View<RunInfo> RUNS = new View<>(RUNS_WITHOUT_EXIT.columns(), Fields.RUN);

    static final View<StepInfo> STEPS = new View<>(
            Fields.join(
                    List.of(left("STEP", step -> indented(step.name(), step.depth()))),
                    progressColumns(StepInfo::progress, Set.of(Count.values())),
                    List.of()),
            Fields.STEP);

    static final View<EventInfo> EVENTS = new View<>(List.of(), Fields.EVENT);

    public static final View<RecordInfo> REJECTS = records(RecordInfo::step, List.of(left("KEY", Phrases::keyOf)));

    public static final View<RecordInfo> UNRESOLVED = records(
            RecordInfo::step,
            List.of(
                    left("KEY", Phrases::keyOf),
                    right("RUN", record -> Integer.toString(record.masterId())),
                    left("JOB", RecordInfo::job)));

    public static final View<WatermarkInfo> WATERMARKS = new View<>(
            List.of(
                    left("WATERMARK", WatermarkInfo::name),
                    left("VALUE", WatermarkInfo::value),
                    left("NEXT LOAD STARTS AFTER", mark -> Objects.requireNonNullElse(mark.nextFrom(), "-")),
                    left("CHANGED", mark -> Display.time(mark.changedAt()))),
            Fields.WATERMARK);

    public static final View<WindowInfo> WINDOWS = new View<>(
            List.of(
                    left("WHEN", window -> Display.time(window.changedAt())),
                    left("RESULT", WindowInfo::result),
                    left("FROM", WindowInfo::from),
                    left("TO", WindowInfo::to),
                    Column.left("ADVANCED ONLY TO", WindowInfo::advancedOnlyTo).ifAny(),
                    left("RUN ID", WindowInfo::runId),
                    Column.left("NOTE", WindowInfo::note).ifAny()),
            Fields.WINDOW);

    public static final View<Replay.Result> REPLAYS = new View<>(
            List.of(
                    left("JOURNAL", Replay.Result::journal),
                    left("RESULT", result -> result.ending().name()),
                    right("RECORDS", result -> Display.number(result.records())),
                    Column.left("TO", Replay.Result::destination).ifAny(),
                    Column.left("PROBLEM", Replay.Result::problem).ifAny()),
            List.of(
                    new Field<>("journal", Replay.Result::journal),
                    new Field<>("log", Replay.Result::log),
                    new Field<>("destination", Replay.Result::destination),
                    new Field<>("result", Replay.Result::ending),
                    new Field<>("records", Replay.Result::records),
                    new Field<>("problem", Replay.Result::problem)));

    private Views() {}

    /** The outcomes of one key, each with where it came from and the tables that its step wrote. */
    public static View<RecordInfo> history(
            Function<RecordInfo, @Nullable String> step, Function<RecordInfo, List<String>> tables) {
        View<RecordInfo> outcomes = records(
                step,
                List.of(
                        left("WHEN", record -> Display.time(record.endedAt())),
                        right("RUN", record -> Integer.toString(record.masterId())),
                        left("JOB", RecordInfo::job),
                        left("KIND", RecordInfo::kind)));
        return outcomes.plus(
                List.of(
                        Column.left("FROM", Phrases::origin).ifAny(),
                        Column.<RecordInfo>left("INTO", record -> String.join(", ", tables.apply(record)))
                                .ifAny()),
                List.of(new Field<>("tables", tables::apply)));
    }

    static String indented(String step, int depth) {
        return "  ".repeat(Math.min(depth, 40)) + step;
    }

    /** It is shown only if some run's log is incomplete. */
    static <T> Column<T> logColumn(Function<T, @Nullable RunInfo> run) {
        return Column.<T>left("LOG", row -> {
                    RunInfo found = run.apply(row);
                    return found == null || found.logComplete() ? "" : "incomplete";
                })
                .ifAny();
    }

    private static View<RecordInfo> records(
            Function<RecordInfo, @Nullable String> step, List<Column<RecordInfo>> first) {
        return new View<>(
                Fields.join(
                        first,
                        List.of(
                                left("STEP", step),
                                left("OUTCOME", record -> record.outcome().name())),
                        List.of(
                                Column.<RecordInfo>left("PHASE", record -> Objects.toString(record.phase(), null))
                                        .ifAny(),
                                Column.<RecordInfo>left("ATTRIBUTES", record -> Phrases.pairs(record.attributes()))
                                        .ifAny(),
                                Column.<RecordInfo>left("RESOLVED", Phrases::resolution)
                                        .ifAny(),
                                Column.<RecordInfo>left("REASON", Phrases::reason)
                                        .ifAny())),
                Field.OF_RECORDS);
    }

    private static <T> List<Column<T>> progressColumns(Function<T, Progress> progress, Set<Count> shownIfAny) {
        List<Column<T>> columns = new ArrayList<>();
        columns.add(left("STATUS", row -> progress.apply(row).status().name()));
        columns.add(right("ELAPSED", row -> Phrases.elapsed(progress.apply(row))));
        for (Count count : Count.values()) {
            Column<T> column = right(
                    count.name().replace('_', ' '),
                    row -> Display.number(progress.apply(row).counts().get(count)));
            if (ALWAYS_SHOWN.contains(count)) {
                columns.add(column);
            } else if (count.isRows() && shownIfAny.contains(count)) {
                columns.add(column.ifAny());
            }
        }
        return columns;
    }
}
