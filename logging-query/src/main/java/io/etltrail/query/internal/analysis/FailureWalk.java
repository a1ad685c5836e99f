package io.etltrail.query.internal.analysis;

import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.resolve.FailureJudge;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.store.Bookmarks;
import io.etltrail.query.internal.store.Queries;
import io.etltrail.query.internal.store.RecordCopies;
import io.etltrail.query.internal.store.RecordQueries.Failure;
import io.etltrail.query.internal.store.StepQueries.StepRef;
import io.etltrail.query.internal.store.StoreAccess.Listed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the failed records that a filter selects, ignoring the filter's cause and outcomes. It reads them in
 * pages, so it needs little memory however many there are.
 */
final class FailureWalk {
    /** SQL Server allows 2,100 parameters in a statement, and each key takes one. */
    private static final int RECORDS_A_QUERY = 1_000;

    private static final int REASONS_A_QUERY = 10_000;

    private final List<StepRef> steps;
    private final @Nullable UnresolvedFailures unresolved;
    private final FailureJudge judge = new FailureJudge();

    FailureWalk(Queries queries, FailureFilter filter) {
        RunInfo run = filter.run();
        if (run == null) {
            queries.runs().requireJob(filter.job());
        }
        Stream<StepRef> all = run == null
                ? queries.steps().withFailures(filter.job()).stream()
                : queries.runs().withDescendants(run).stream()
                        .flatMap(each -> queries.steps().withFailures(each).stream());
        steps = all.filter(step -> filter.step() == null || step.name().equals(filter.step()))
                .toList();
        if (steps.isEmpty() && filter.step() != null) {
            queries.steps().requireStep(filter.step(), run == null ? filter.job() : null);
        }
        Set<Integer> ofRun =
                run == null ? null : steps.stream().map(StepRef::detailId).collect(Collectors.toSet());
        unresolved = filter.unresolvedOnly() ? new UnresolvedFailures(ofRun) : null;
    }

    List<StepRef> steps() {
        return steps;
    }

    /** Returns at most {@code limit} of the wanted records after a bookmark. */
    List<Listed<RecordInfo>> page(
            Queries queries, @Nullable String after, int limit, BiPredicate<StepRef, RecordInfo> wanted) {
        List<Listed<RecordInfo>> page = new ArrayList<>();
        walk(queries, after, (step, each) -> {
            if (wanted.test(step, each.item())) {
                page.add(each);
            }
            return page.size() < limit;
        });
        return unresolved == null ? queries.resolutions().addTo(page, judge) : page;
    }

    void eachReason(Queries queries, BiConsumer<StepRef, Failure> receiver) {
        if (unresolved != null) {
            walk(queries, null, (step, each) -> {
                receiver.accept(step, Failure.of(each.item()));
                return true;
            });
            return;
        }
        for (StepRef step : steps) {
            List<Failure> some = queries.records().reasons(step.detailId(), 0, REASONS_A_QUERY);
            some.forEach(failure -> receiver.accept(step, failure));
            while (some.size() == REASONS_A_QUERY) {
                some = queries.records()
                        .reasons(step.detailId(), some.get(some.size() - 1).position(), REASONS_A_QUERY);
                some.forEach(failure -> receiver.accept(step, failure));
            }
        }
    }

    /** Passes each record to the receiver, until that returns false. */
    private void walk(Queries queries, @Nullable String after, BiPredicate<StepRef, Listed<RecordInfo>> receiver) {
        int first = 0;
        long position = 0;
        if (after != null) {
            long[] last = Bookmarks.parse(after, 2);
            first = IntStream.range(0, steps.size())
                    .filter(i -> steps.get(i).detailId() == last[0])
                    .findFirst()
                    .orElseThrow(() -> Bookmarks.noSuchPage(after));
            position = last[1];
        }
        for (StepRef step : steps.subList(first, steps.size())) {
            if (!walk(queries, step, position, receiver)) {
                return;
            }
            position = 0;
        }
    }

    private boolean walk(Queries queries, StepRef step, long after, BiPredicate<StepRef, Listed<RecordInfo>> receiver) {
        long position = after;
        // Start small, since the first page of a list needs few records. Later queries have the full size.
        for (int size = 100; ; size = RECORDS_A_QUERY) {
            List<RecordInfo> failures = queries.records().failures(step.detailId(), position, size);
            Map<FailureId, RecordInfo> toList = unresolved == null ? null : unresolved.among(queries, failures);
            for (RecordInfo failure : failures) {
                position = failure.position();
                RecordInfo listed = toList == null ? failure : toList.get(RecordCopies.idOf(failure));
                if (listed != null
                        && !receiver.test(step, new Listed<>(listed, Bookmarks.of(step.detailId(), position)))) {
                    return false;
                }
            }
            if (failures.size() < size) {
                return true;
            }
        }
    }
}
