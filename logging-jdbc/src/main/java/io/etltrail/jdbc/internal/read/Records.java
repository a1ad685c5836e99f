package io.etltrail.jdbc.internal.read;

import io.etltrail.Outcome;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the outcomes of records. */
public final class Records {

    private static final int PAGE = 2_000;

    private final Session session;

    public Records(Session session) {
        this.session = session;
    }

    /** The newest outcomes of a key over all runs, oldest first. */
    public List<RecordInfo> history(String key, @Nullable String job, int limit) {
        String stored = Text.key(key);
        List<Object> values = new ArrayList<>(List.of(stored, stored));
        if (job != null) {
            values.add(job);
        }
        List<RecordInfo> history = new ArrayList<>(session.list(
                "SELECT * FROM ${s}etl_records WHERE ${isKey}" + (job == null ? "" : " AND job_name = ?")
                        + " ORDER BY ended_at DESC, detail_id DESC, record_position DESC ${first:" + limit + "}",
                RecordInfo::of,
                values.toArray()));
        Collections.reverse(history);
        return history;
    }

    /**
     * Hands over a step's failed records, for as long as the receiver wants more, with little memory however many they
     * are. Returns whether it still does.
     */
    public boolean failures(StepInfo step, Predicate<RecordInfo> receiver) {
        for (Outcome outcome : Outcome.values()) {
            if (outcome.isFailure() && !each(step, outcome, receiver)) {
                return false;
            }
        }
        return true;
    }

    private boolean each(StepInfo step, Outcome outcome, Predicate<RecordInfo> receiver) {
        long after = 0;
        List<RecordInfo> page;
        do {
            page = session.list(
                    "SELECT * FROM ${s}etl_records WHERE detail_id = ? AND outcome = ? AND record_position > ?"
                            + " ORDER BY record_position ${first:" + PAGE + "}",
                    RecordInfo::of,
                    step.detailId(),
                    outcome,
                    after);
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
