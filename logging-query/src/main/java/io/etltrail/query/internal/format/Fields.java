package io.etltrail.query.internal.format;

import io.etltrail.Breach;
import io.etltrail.Count;
import io.etltrail.query.Cause;
import io.etltrail.query.Comparison.StepPair;
import io.etltrail.query.EarlierLoad;
import io.etltrail.query.EventInfo;
import io.etltrail.query.JobHealth;
import io.etltrail.query.Progress;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.TotalInfo;
import io.etltrail.query.WatermarkInfo;
import io.etltrail.query.WindowInfo;
import io.etltrail.spi.InputUse;
import io.etltrail.spi.TableUse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON and CSV fields of each kind of row. The commands and the dashboard share them. */
public final class Fields {
    public static final List<Field<RunInfo>> RUN_WITHOUT_EXIT = join(
            List.of(
                    new Field<>("run_id", RunInfo::runId),
                    new Field<>("master_id", RunInfo::masterId),
                    new Field<>("job_name", RunInfo::job)),
            progressFields(RunInfo::progress, false),
            List.of(
                    new Field<>("parent_run_id", RunInfo::parentRunId),
                    new Field<>("restart_of", RunInfo::restartOf),
                    new Field<>("log_complete", RunInfo::logComplete),
                    new Field<>("records_purged", RunInfo::recordsPurged),
                    new Field<>("computer", RunInfo::computer),
                    new Field<>("operator", RunInfo::operator),
                    new Field<>("parameters", RunInfo::parameters),
                    new Field<>("attributes", RunInfo::attributes)));

    public static final List<Field<RunInfo>> RUN = join(RUN_WITHOUT_EXIT, exitFields(RunInfo::progress), List.of());

    public static final List<Field<Progress>> PROGRESS = progressFields(progress -> progress, true);

    public static final List<Field<StepInfo>> STEP = join(
            List.of(
                    new Field<>("step_id", StepInfo::stepId),
                    new Field<>("parent_step_id", StepInfo::parentStepId),
                    new Field<>("step_name", StepInfo::name)),
            progressFields(StepInfo::progress, true),
            List.of(new Field<>("partition_of", StepInfo::partitionOf)));

    public static final List<Field<EventInfo>> EVENT = List.of(
            new Field<>("event", EventInfo::event),
            new Field<>("step_id", EventInfo::stepId),
            new Field<>("source_name", EventInfo::source),
            new Field<>("message", EventInfo::message),
            new Field<>("data_code", EventInfo::dataCode),
            new Field<>("started_at", EventInfo::startedAt),
            new Field<>("ended_at", EventInfo::endedAt));

    public static final List<Field<WatermarkInfo>> WATERMARK = List.of(
            new Field<>("name", WatermarkInfo::name),
            new Field<>("kind", WatermarkInfo::kind),
            new Field<>("value", WatermarkInfo::value),
            new Field<>("overlap", WatermarkInfo::overlap),
            new Field<>("next_from", WatermarkInfo::nextFrom),
            new Field<>("changed_at", WatermarkInfo::changedAt),
            new Field<>("zone", WatermarkInfo::zone));

    public static final List<Field<WindowInfo>> WINDOW = List.of(
            new Field<>("changed_at", WindowInfo::changedAt),
            new Field<>("result", WindowInfo::result),
            new Field<>("from", WindowInfo::from),
            new Field<>("to", WindowInfo::to),
            new Field<>("run_id", WindowInfo::runId),
            new Field<>("note", WindowInfo::note),
            new Field<>("advanced_only_to", WindowInfo::advancedOnlyTo));

    public static final List<Field<JobHealth>> HEALTH = List.of(
            new Field<>("job_name", JobHealth::job),
            new Field<>("check", JobHealth::state),
            new Field<>("problem", JobHealth::problem),
            new Field<>("run_id", job -> ofRun(job, RunInfo::runId)),
            new Field<>("status", job -> ofRun(job, RunInfo::status)),
            new Field<>("last_success", JobHealth::lastSuccess),
            new Field<>("expected_interval", JobHealth::interval),
            new Field<>("due", JobHealth::due),
            new Field<>("deadline", JobHealth::deadline),
            new Field<>("log_complete", job -> ofRun(job, RunInfo::logComplete)),
            new Field<>(
                    "running", job -> job.running().stream().map(RunInfo::runId).toList()));

    public static final List<Field<Cause>> CAUSE = List.of(
            new Field<>("records", Cause::records),
            new Field<>("outcome", cause -> cause.first().outcome()),
            new Field<>("phase", cause -> cause.first().phase()),
            new Field<>("error_code", Cause::errorCode),
            new Field<>("error_message", Cause::message),
            new Field<>("first_key", cause -> cause.first().key()),
            new Field<>("job_name", cause -> cause.first().job()),
            new Field<>("step_name", Cause::step),
            new Field<>("cause_id", Cause::id));

    public static final List<Field<StepPair>> STEP_PAIR = List.of(
            new Field<>("step_name", StepPair::name),
            new Field<>("depth", StepPair::depth),
            new Field<>("change_ms", StepPair::changeMs),
            new Field<>("first", pair -> pair.first() == null ? null : Field.valuesOf(PROGRESS, pair.first())),
            new Field<>("second", pair -> pair.second() == null ? null : Field.valuesOf(PROGRESS, pair.second())));

    public static final List<Field<TableUse>> TABLE = List.of(
            new Field<>("database_name", TableUse::database),
            new Field<>("table_name", TableUse::table),
            new Field<>("rows_inserted", TableUse::rowsInserted),
            new Field<>("rows_updated", TableUse::rowsUpdated),
            new Field<>("rows_deleted", TableUse::rowsDeleted),
            new Field<>("rows_written", TableUse::rowsWritten),
            new Field<>("was_read", TableUse::wasRead),
            new Field<>("statements", TableUse::statements),
            new Field<>("elapsed_ms", TableUse::elapsedMs));

    public static final List<Field<InputUse>> INPUT = List.of(
            new Field<>("source", InputUse::source),
            new Field<>("size_bytes", InputUse::sizeBytes),
            new Field<>("checksum", InputUse::checksum),
            new Field<>("rows_read", InputUse::rowsRead));

    public static final List<Field<Breach>> BREACH = List.of(
            new Field<>("step_name", Breach::step),
            new Field<>("expectation", Breach::expectation),
            new Field<>("expected", Breach::expected),
            new Field<>("actual", Breach::actual));

    /** The amount is text, since most readers of JSON would round a number. */
    public static final List<Field<TotalInfo>> TOTAL = List.of(
            new Field<>("detail_id", TotalInfo::detailId),
            new Field<>("step_name", TotalInfo::step),
            new Field<>("total_name", row -> row.total().name()),
            new Field<>("outcome", row -> row.total().outcome()),
            new Field<>(
                    "amount",
                    row -> row.total().amount() == null
                            ? null
                            : row.total().sum().toPlainString()),
            new Field<>("records_summed", row -> row.total().records()),
            new Field<>("records_left_out", row -> row.total().leftOut()));

    public static final List<Field<EarlierLoad>> EARLIER_LOAD = List.of(
            new Field<>("detail_id", EarlierLoad::detailId),
            new Field<>("source", EarlierLoad::source),
            new Field<>("run_id", load -> load.loadedBy().runId()),
            new Field<>("master_id", load -> load.loadedBy().masterId()));

    private Fields() {}

    public static <T> List<Field<T>> exitFields(Function<T, Progress> progress) {
        return List.of(
                new Field<>("exit_code", row -> progress.apply(row).exitCode()),
                new Field<>("exit_description", row -> progress.apply(row).exitDescription()));
    }

    /** A value of the run that explains the job's state. */
    public static @Nullable Object ofRun(JobHealth job, Function<RunInfo, Object> value) {
        RunInfo run = job.run();
        return run == null ? null : value.apply(run);
    }

    private static <T> List<Field<T>> progressFields(Function<T, Progress> progress, boolean ofStep) {
        List<Field<T>> fields = new ArrayList<>();
        fields.add(new Field<>("status", row -> progress.apply(row).status()));
        fields.add(new Field<>("started_at", row -> progress.apply(row).startedAt()));
        fields.add(new Field<>("ended_at", row -> progress.apply(row).endedAt()));
        fields.add(new Field<>("elapsed_ms", row -> progress.apply(row).elapsedMs()));
        for (Count count : Count.values()) {
            if (ofStep || count.isRows()) {
                fields.add(new Field<>(
                        count.column(), row -> progress.apply(row).counts().get(count)));
            }
        }
        fields.add(new Field<>("error_message", row -> progress.apply(row).error()));
        if (ofStep) {
            fields.addAll(exitFields(progress));
            fields.add(new Field<>("read_ms", row -> progress.apply(row).times().readMs()));
            fields.add(
                    new Field<>("process_ms", row -> progress.apply(row).times().processMs()));
            fields.add(
                    new Field<>("write_ms", row -> progress.apply(row).times().writeMs()));
            fields.add(
                    new Field<>("commit_ms", row -> progress.apply(row).times().commitMs()));
        }
        return fields;
    }

    public static <E> List<E> join(List<E> first, List<E> second, List<E> third) {
        return Stream.of(first, second, third).flatMap(List::stream).toList();
    }
}
