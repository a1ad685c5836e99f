package io.etltrail.jdbc.internal.read;

import io.etltrail.Outcome;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the outcomes of records. */
public final class Records {

    private static final int PAGE = 1_000;

    private final Session session;

    public Records(Session session) {
        this.session = session;
    }

    /** The newest outcomes of a key over all runs, oldest first. */
    public List<RecordInfo> history(String key, @Nullable String job, int limit) {
        List<RecordInfo> history = new ArrayList<>(historyPage(key, job, null, limit));
        Collections.reverse(history);
        history.sort(Comparator.comparing(RecordInfo::endedAt));
        return history;
    }

    /** The outcomes of a key, in the order of its index: from the step that arrived last, and behind {@code after}. */
    public List<RecordInfo> historyPage(String key, @Nullable String job, @Nullable Place after, int limit) {
        String stored = Text.key(key);
        Where where = new Where().and("${isKey}", stored, stored).andIfGiven("job_name = ?", job);
        if (after != null) {
            where.and(
                    "detail_id <= ? AND (detail_id < ? OR record_position < ?)",
                    after.detailId(),
                    after.detailId(),
                    after.position());
        }
        return session.list(
                "SELECT * FROM ${s}etl_records" + where.sql()
                        + " ORDER BY detail_id DESC, record_position DESC ${first:" + limit + "}",
                RecordInfo::of,
                where.values());
    }

    /**
     * Hands over the failed records of a run and of the runs that it launched, whose counts it includes, for as long as
     * the receiver wants more. It takes little memory however many they are.
     */
    public void failures(RunInfo run, @Nullable Place after, Predicate<RecordInfo> receiver) {
        for (int detailId : stepsWithFailures(new Runs(session), run).sorted().toList()) {
            for (Outcome outcome : Outcome.values()) {
                int order = after == null ? 1 : after.orderOf(detailId, outcome);
                long from = after != null && order == 0 ? after.position() : 0;
                if (outcome.isFailure() && order >= 0 && !each(detailId, outcome, from, receiver)) {
                    return;
                }
            }
        }
    }

    private static Stream<Integer> stepsWithFailures(Runs runs, RunInfo run) {
        return Stream.concat(
                runs.steps(run).stream()
                        .filter(step -> step.progress().counts().failures() > 0)
                        .map(StepInfo::detailId),
                runs.children(run).stream().flatMap(child -> stepsWithFailures(runs, child)));
    }

    private boolean each(int detailId, Outcome outcome, long from, Predicate<RecordInfo> receiver) {
        long after = from;
        List<RecordInfo> page;
        do {
            page = session.list(
                    "SELECT * FROM ${s}etl_records WHERE detail_id = ? AND outcome = ? AND slot > ? AND slot < 0"
                            + " ORDER BY slot ${first:" + PAGE + "}",
                    RecordInfo::of,
                    detailId,
                    outcome,
                    Schema.slotOfFailure(after));
            for (RecordInfo record : page) {
                if (!receiver.test(record)) {
                    return false;
                }
                after = record.position();
            }
        } while (page.size() == PAGE);
        return true;
    }
}
