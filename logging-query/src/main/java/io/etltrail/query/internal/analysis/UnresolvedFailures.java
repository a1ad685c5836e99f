package io.etltrail.query.internal.analysis;

import io.etltrail.Outcome;
import io.etltrail.jdbc.internal.resolve.Claims;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.resolve.FailureJudge;
import io.etltrail.jdbc.internal.resolve.Verdict;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.internal.store.Queries;
import io.etltrail.query.internal.store.RecordCopies;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the failures that are still unresolved. Each record is listed once, as its latest attempt. */
final class UnresolvedFailures {
    private final FailureJudge judge = new FailureJudge();
    private final @Nullable Set<Integer> stepsOfRun;

    /** Takes the detail ids of the steps that are being listed, or null if all runs are listed. */
    UnresolvedFailures(@Nullable Set<Integer> stepsOfRun) {
        this.stepsOfRun = stepsOfRun;
    }

    /** Maps each of these failures that should be listed to the row that is shown for it. */
    Map<FailureId, RecordInfo> among(Queries queries, List<RecordInfo> failures) {
        Map<FailureId, FailureId> open = openEnds(queries, failures);
        Map<FailureId, Claims.State> claims = queries.resolutions().claims(open.values());
        Map<FailureId, RecordInfo> rows = new HashMap<>();
        failures.forEach(failure -> rows.put(RecordCopies.idOf(failure), failure));
        rows.putAll(queries.records()
                .failuresAt(Stream.concat(
                                open.values().stream(),
                                claims.values().stream().flatMap(state -> Stream.ofNullable(state.shown())))
                        .filter(id -> !rows.containsKey(id))
                        .toList()));
        Map<FailureId, RecordInfo> listed = new HashMap<>();
        open.forEach((failure, end) -> {
            RecordInfo own = rows.get(end);
            Claims.State state = claims.getOrDefault(end, Claims.State.UNCLAIMED);
            if (own != null) {
                // A record in doubt stays in doubt after a failed attempt. Only writing it ends the doubt.
                RecordInfo latest = own.outcome() == Outcome.IN_DOUBT || state.shown() == null
                        ? own
                        : rows.getOrDefault(state.shown(), own);
                listed.put(failure, state.isInDoubt() ? RecordCopies.inDoubt(latest) : latest);
            }
        });
        return listed;
    }

    /**
     * Follows each failure to the unresolved failure that has superseded it, or to itself if it is still open. A chain
     * that passes through another listed step is dropped, because that step lists the record.
     */
    private Map<FailureId, FailureId> openEnds(Queries queries, List<RecordInfo> failures) {
        Map<FailureId, FailureId> reached = new HashMap<>();
        for (RecordInfo failure : failures) {
            if (failure.repairOf() == null || !isListed(failure.original().detailId())) {
                reached.putIfAbsent(RecordCopies.idOf(failure.original()), RecordCopies.idOf(failure));
            }
        }
        Map<FailureId, FailureId> open = new HashMap<>();
        Set<FailureId> seen = new HashSet<>(reached.keySet());
        while (!reached.isEmpty()) {
            Map<FailureId, FailureId> before = Map.copyOf(reached);
            Map<FailureId, Verdict> verdicts = queries.resolutions().judge(judge, before.keySet());
            reached.clear();
            before.forEach((id, start) -> {
                Verdict verdict = verdicts.get(id);
                FailureId successor = verdict == null ? null : verdict.successor();
                if (verdict != null && verdict.isOpen()) {
                    open.put(start, id);
                } else if (successor != null && !isListed(successor.detailId()) && seen.add(successor)) {
                    reached.put(successor, start);
                }
            });
        }
        return open;
    }

    private boolean isListed(int detailId) {
        return stepsOfRun == null || stepsOfRun.contains(detailId);
    }
}
