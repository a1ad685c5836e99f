package io.etltrail.query.internal.analysis;

import io.etltrail.Status;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.query.Cause;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.Results;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.store.Queries;
import io.etltrail.query.internal.store.RecordCopies;
import io.etltrail.query.internal.store.RecordQueries.Failure;
import io.etltrail.query.internal.store.StepQueries.StepRef;
import io.etltrail.query.internal.store.StoreAccess;
import io.etltrail.query.internal.store.StoreAccess.Listed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists failed records and their causes. It caches the causes of large runs, which take seconds to count. */
public final class FailureCauses {
    private static final int WORTH_REMEMBERING = 2_000;
    private static final int MOST_REMEMBERED = 16;
    private static final int REUSE_TO_COST_RATIO = 5;

    /**
     * A cached count. It is valid while each step has the same number of failures, since every insert, purge or erasure
     * changes that number. A running job's numbers change with each chunk, so its count is also reused for a short
     * time, which keeps a page that refreshes itself cheap.
     */
    private record Counted(CauseCounter counter, Map<Integer, Long> rowsByStep, long reuseUntilNanos) {}

    private final StoreAccess store;
    private final Map<String, Counted> remembered = new LinkedHashMap<>();

    public FailureCauses(StoreAccess store) {
        this.store = store;
    }

    public List<Cause> of(FailureFilter filter) {
        return store.ask(queries -> {
            CauseCounter counter = count(queries, filter, new FailureWalk(queries, filter));
            if (filter.causeId() != null) {
                requireCause(queries, filter, counter);
            }
            return counter.causes().stream()
                    .filter(cause -> filter.causeId() == null || cause.id().equals(filter.causeId()))
                    .filter(cause -> hasOutcome(filter, cause.first()))
                    .toList();
        });
    }

    public Results<RecordInfo> recordsOf(FailureFilter filter) {
        return store.results(new StoreAccess.PageQuery<>() {
            private @Nullable FailureWalk walk;
            private @Nullable CauseCounter counter;

            @Override
            public synchronized List<Listed<RecordInfo>> read(Queries queries, @Nullable String after, int limit) {
                // Later pages reuse the steps and the causes that were found for the first page.
                if (walk == null || after == null) {
                    FailureWalk started = new FailureWalk(queries, filter);
                    counter = filter.causeId() == null
                            ? null
                            : requireCause(queries, filter, count(queries, filter, started));
                    walk = started;
                }
                CauseCounter causes = counter;
                return walk.page(
                        queries,
                        after,
                        limit,
                        (step, record) -> hasOutcome(filter, record)
                                && (causes == null
                                        || Objects.equals(filter.causeId(), causes.idOf(step, Failure.of(record)))));
            }
        });
    }

    public List<RecordInfo> unresolvedAmong(List<RecordInfo> failures) {
        List<RecordInfo> originals =
                failures.stream().map(RecordInfo::original).distinct().toList();
        Map<FailureId, RecordInfo> listed =
                store.ask(queries -> new UnresolvedFailures(null).among(queries, originals));
        return originals.stream()
                .flatMap(failure -> Stream.ofNullable(listed.get(RecordCopies.idOf(failure))))
                .toList();
    }

    /**
     * Returns a counter that has the filter's cause. The unresolved failures may be grouped differently from all
     * failures, so an id from either grouping is accepted.
     */
    private CauseCounter requireCause(Queries queries, FailureFilter filter, CauseCounter counter) {
        if (counter.causes().stream().anyMatch(cause -> cause.id().equals(filter.causeId()))) {
            return counter;
        }
        if (filter.unresolvedOnly()) {
            FailureFilter all =
                    new FailureFilter(filter.run(), filter.job(), filter.step(), false, filter.causeId(), null);
            return requireCause(queries, all, count(queries, all, new FailureWalk(queries, all)));
        }
        throw new NotFoundException("There is no cause '" + filter.causeId()
                + "'. Causes are grouped anew as records arrive, so list them again.");
    }

    private static boolean hasOutcome(FailureFilter filter, RecordInfo record) {
        return filter.outcomes() == null || filter.outcomes().contains(record.outcome());
    }

    private CauseCounter count(Queries queries, FailureFilter filter, FailureWalk walk) {
        RunInfo run = filter.run();
        if (run == null
                || filter.unresolvedOnly()
                || filter.step() != null
                || run.progress().counts().failures() < WORTH_REMEMBERING) {
            return CauseCounter.over(queries, walk);
        }
        Map<Integer, Long> rows = walk.steps().stream()
                .collect(Collectors.toMap(
                        StepRef::detailId, step -> queries.records().countFailures(step.detailId())));
        // One count at a time, so that several requests for the same run share it.
        synchronized (remembered) {
            long start = System.nanoTime();
            Counted known = remembered.remove(run.runId());
            if (known == null
                    || !(known.rowsByStep().equals(rows)
                            || (run.status() == Status.RUNNING && start - known.reuseUntilNanos() < 0))) {
                CauseCounter counter = CauseCounter.over(queries, walk);
                known = new Counted(counter, rows, start + REUSE_TO_COST_RATIO * (System.nanoTime() - start));
            }
            if (remembered.size() >= MOST_REMEMBERED) {
                remembered.remove(remembered.keySet().iterator().next());
            }
            remembered.put(run.runId(), known);
            return known.counter();
        }
    }
}
