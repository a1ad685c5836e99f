package io.etltrail.cli.internal.output;

import static io.etltrail.query.internal.format.Column.left;
import static io.etltrail.query.internal.format.Column.right;

import io.etltrail.Count;
import io.etltrail.query.Cause;
import io.etltrail.query.Comparison.StepPair;
import io.etltrail.query.JobHealth;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.Progress;
import io.etltrail.query.RunInfo;
import io.etltrail.query.TimeSpent;
import io.etltrail.query.internal.format.Column;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Field;
import io.etltrail.query.internal.format.Fields;
import io.etltrail.query.internal.format.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The views of computed results: job health, causes of rejects, comparisons and trends. */
public final class InsightViews {

    private static final int BAR = 20;

    public static final View<JobHealth> HEALTH = new View<>(
            List.of(
                    left("JOB", JobHealth::job),
                    left("CHECK", job -> job.state().name()),
                    right("RUN", job -> Objects.toString(Fields.ofRun(job, RunInfo::masterId), Display.UNKNOWN)),
                    left("STATUS", job -> Objects.toString(Fields.ofRun(job, RunInfo::status), Display.UNKNOWN)),
                    Views.logColumn(JobHealth::run),
                    left("LAST SUCCESS", job -> Display.time(job.lastSuccess())),
                    Column.<JobHealth>left("DUE BY", job -> job.due() == null ? null : Display.time(job.deadline()))
                            .ifAny(),
                    Column.left("PROBLEM", JobHealth::problem).ifAny()),
            Fields.HEALTH);

    public static final View<Cause> CAUSES = new View<>(
            List.of(
                    right("RECORDS", cause -> Display.number(cause.records())),
                    left("OUTCOME", cause -> cause.first().outcome().name()),
                    Column.<Cause>left(
                                    "PHASE",
                                    cause -> Objects.toString(cause.first().phase(), null))
                            .ifAny(),
                    left("FIRST KEY", cause -> Phrases.keyOf(cause.first())),
                    left("STEP", Cause::step),
                    left("CAUSE ID", Cause::id),
                    Column.<Cause>left("REASON", Phrases::reason).ifAny()),
            Fields.CAUSE);

    public static final View<StepPair> PAIRS = new View<>(
            List.of(
                    left("STEP", pair -> Views.indented(pair.name(), pair.depth())),
                    right("FIRST", pair -> side(pair.first(), Phrases::elapsed)),
                    right("SECOND", pair -> side(pair.second(), Phrases::elapsed)),
                    right("CHANGE", pair -> Phrases.change(pair.changeMs())),
                    right("FIRST ROWS", pair -> side(pair.first(), InsightViews::rows)),
                    right("SECOND ROWS", pair -> side(pair.second(), InsightViews::rows)),
                    left("STATUS", InsightViews::statuses)),
            Fields.STEP_PAIR);

    private InsightViews() {}

    /** The bars are to the scale of the longest of these runs. */
    public static View<MeasuredRun> trend(List<MeasuredRun> runs) {
        long longest = runs.stream().mapToLong(InsightViews::ms).max().orElse(0);
        List<Field<MeasuredRun>> fields = new ArrayList<>();
        Views.RUNS_WITHOUT_EXIT
                .fields()
                .forEach(field -> fields.add(
                        new Field<>(field.name(), each -> field.value().apply(each.run()))));
        fields.add(new Field<>("usual_ms", MeasuredRun::usualMs));
        fields.add(new Field<>("usual_rows", MeasuredRun::usualRows));
        fields.add(new Field<>("unusual", each -> each.unusual().isEmpty() ? null : Phrases.unusual(each.unusual())));
        fields.addAll(Fields.exitFields(each -> each.run().progress()));
        return new View<>(
                List.of(
                        right("RUN", each -> Integer.toString(each.run().masterId())),
                        left(
                                "STARTED",
                                each -> Display.time(each.run().progress().startedAt())),
                        left("STATUS", each -> each.run().progress().status().name()),
                        Views.logColumn(MeasuredRun::run),
                        right("ROWS", each -> rows(each.run().progress())),
                        right(
                                "REJECTED",
                                each -> Display.number(
                                        each.run().progress().counts().get(Count.REJECTED))),
                        right("ELAPSED", each -> Phrases.elapsed(each.run().progress())),
                        left("", each -> bar(ms(each), longest)),
                        Column.<MeasuredRun>left("UNUSUAL", each -> Phrases.unusual(each.unusual()))
                                .ifAny()),
                fields);
    }

    public static @Nullable String name(TimeSpent.@Nullable Part part) {
        return part == null ? null : part.name();
    }

    private static String bar(long value, long longest) {
        int eighths = (int) Math.ceil(8.0 * BAR * value / Math.max(1, longest));
        return "█".repeat(eighths / 8) + " ▏▎▍▌▋▊▉".charAt(eighths % 8);
    }

    private static long ms(MeasuredRun each) {
        return Math.max(0, each.run().progress().msSoFarOrZero());
    }

    private static String rows(Progress progress) {
        return Display.number(progress.rows());
    }

    private static String statuses(StepPair pair) {
        String first = pair.first() == null ? "not run" : pair.first().status().name();
        String second =
                pair.second() == null ? "not run" : pair.second().status().name();
        return first.equals(second) ? first : first + " -> " + second;
    }

    private static String side(@Nullable Progress progress, Function<Progress, String> text) {
        return progress == null ? Display.UNKNOWN : text.apply(progress);
    }
}
