package io.etltrail.query.internal.store;

import io.etltrail.jdbc.internal.resolve.Claims;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.resolve.FailureJudge;
import io.etltrail.jdbc.internal.resolve.Verdict;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.store.StoreAccess.Listed;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Finds out whether failures are resolved, and which runs have repaired which. */
public final class ResolutionQueries {
    private final Session session;
    private final RunQueries runs;

    ResolutionQueries(Session session, RunQueries runs) {
        this.session = session;
        this.runs = runs;
    }

    public Map<FailureId, Verdict> judge(FailureJudge judge, Collection<FailureId> failures) {
        return judge.judge(session, failures);
    }

    public Verdict judgeAs(FailureJudge judge, RecordInfo failure, String key, String kind) {
        return judge.judgeAs(session, RecordCopies.idOf(failure), failure.endedAt(), key, kind);
    }

    public boolean mayBeLoadedUnseen(FailureJudge judge, FailureId failure, boolean isKeyKnown) {
        return judge.mayBeLoadedUnseen(session, failure, isKeyKnown);
    }

    public Map<FailureId, Claims.State> claims(Collection<FailureId> failures) {
        return Claims.among(session, failures);
    }

    /** The same records, with the resolutions of those that are failures. */
    public List<Listed<RecordInfo>> addTo(List<Listed<RecordInfo>> page, FailureJudge judge) {
        Map<FailureId, Verdict> verdicts = judge(
                judge,
                page.stream()
                        .map(Listed::item)
                        .filter(record -> record.outcome().isFailure())
                        .map(record -> RecordCopies.idOf(record.original()))
                        .toList());
        return page.stream()
                .map(listed -> {
                    RecordInfo record = listed.item();
                    Verdict verdict =
                            record.outcome().isFailure() ? verdicts.get(RecordCopies.idOf(record.original())) : null;
                    return verdict == null || verdict.resolution() == null
                            ? listed
                            : new Listed<>(RecordCopies.resolved(record, verdict.resolution()), listed.bookmark());
                })
                .toList();
    }

    /** The runs that have claimed failures of this one. */
    public List<RunInfo> repairsOf(RunInfo run) {
        return linked(run, "detail_id", "repair_detail_id");
    }

    /** The runs whose failures this one has claimed. */
    public List<RunInfo> repairedBy(RunInfo run) {
        return linked(run, "repair_detail_id", "detail_id");
    }

    private List<RunInfo> linked(RunInfo run, String own, String other) {
        return runs.byMasterIds(session.list(
                "SELECT DISTINCT o.master_id FROM ${s}etl_step_log t ${thenJoin} ${s}etl_claim c ON c." + own
                        + " = t.detail_id ${thenJoin} ${s}etl_step_log o ON o.detail_id = c." + other
                        + " WHERE t.master_id = ?",
                row -> row.integer("master_id"),
                run.masterId()));
    }
}
