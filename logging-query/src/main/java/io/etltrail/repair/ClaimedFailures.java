package io.etltrail.repair;

import io.etltrail.EtlTrailException;
import io.etltrail.Resolution;
import io.etltrail.Step;
import io.etltrail.jdbc.internal.resolve.Claims;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.resolve.FailureJudge;
import io.etltrail.jdbc.internal.resolve.Resolutions;
import io.etltrail.jdbc.internal.resolve.Verdict;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.ReadSessions;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.KeptInput;
import io.etltrail.query.Page;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.Results;
import io.etltrail.query.internal.analysis.FailureCauses;
import io.etltrail.query.internal.store.RecordCopies;
import io.etltrail.query.internal.store.StoreAccess;
import io.etltrail.spi.StoreSettings;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over unresolved failures and claims them for a repair step. It returns only those that it could claim and
 * that are still unresolved.
 */
final class ClaimedFailures implements AutoCloseable {
    private static final int PAGE = 500;

    /** The minimum time between two checks for later outcomes. A slow check lengthens it. */
    private static final long RECHECK_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final int INTERVAL_TO_COST_RATIO = 5;

    record Claimed(RecordInfo failure, @Nullable KeptInput input) {
        FailureId id() {
            return RecordCopies.idOf(failure.original());
        }
    }

    private final StoreAccess store;
    private final Results<RecordInfo> unresolved;
    private final int detailId;
    private final boolean alsoInDoubt;
    private final FailureJudge judge = new FailureJudge();
    private final Deque<Claimed> waiting = new ArrayDeque<>();
    private final Set<Integer> holders = new TreeSet<>();
    private long held;
    private long nextRecheckAt = System.nanoTime();
    private @Nullable String nextPage;
    private boolean isAtEnd;

    ClaimedFailures(StoreSettings settings, Step step, FailureFilter filter, boolean alsoInDoubt) {
        this.alsoInDoubt = alsoInDoubt;
        store = new StoreAccess(ReadSessions.of(settings, Database.Access.MANAGE), Clock.systemUTC(), () -> {});
        unresolved = new FailureCauses(store).recordsOf(filter);
        try {
            detailId = store.ask(queries -> queries.steps().detailId(step.id()))
                    .orElseThrow(() -> new EtlTrailException("The step '" + step.name() + "' has not reached "
                            + store.destination() + ", so it cannot claim records there. 'etltrail doctor' says why."));
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    @Nullable
    Claimed next() {
        if (!waiting.isEmpty() && isRecheckDue()) {
            dropResolved();
        }
        while (waiting.isEmpty() && !isAtEnd) {
            claimPage();
            dropResolved();
        }
        return waiting.poll();
    }

    private void claimPage() {
        Page<RecordInfo> page = unresolved.page(PAGE, nextPage);
        Map<FailureId, RecordInfo> wanted = new LinkedHashMap<>();
        page.items().forEach(failure -> wanted.put(RecordCopies.idOf(failure.original()), failure));
        Claims.Taken taken = store.change(session -> Claims.take(session, detailId, wanted.keySet(), alsoInDoubt));
        held += taken.holders().size();
        holders.addAll(taken.holders());
        wanted.keySet().retainAll(taken.failures());
        Map<RecordInfo, KeptInput> inputs =
                store.ask(queries -> queries.inputs().of(List.copyOf(wanted.values())));
        wanted.values().forEach(failure -> waiting.add(new Claimed(failure, inputs.get(failure))));
        nextPage = page.next();
        isAtEnd = nextPage == null;
    }

    /**
     * Drops the waiting failures that have been resolved meanwhile, so that an old input does not overwrite newer data
     * in the target.
     */
    private void dropResolved() {
        long start = System.nanoTime();
        boolean isDue = isRecheckDue();
        if (isDue) {
            judge.refresh();
        }
        Map<FailureId, Verdict> verdicts = store.ask(queries -> queries.resolutions()
                .judge(judge, waiting.stream().map(Claimed::id).toList()));
        waiting.removeIf(claimed -> {
            Verdict verdict = verdicts.get(claimed.id());
            return verdict == null || !verdict.isOpen();
        });
        if (isDue) {
            long now = System.nanoTime();
            nextRecheckAt = now + Math.max(RECHECK_INTERVAL_NANOS, INTERVAL_TO_COST_RATIO * (now - start));
        }
    }

    /**
     * Judges a failure that was logged without a key, using the key of its item. If it is resolved, the resolution is
     * stored, because it cannot be derived later without that key.
     */
    Verdict settleAs(Claimed claimed, String key, String kind) {
        Verdict verdict = store.ask(queries ->
                queries.resolutions().judgeAs(judge, claimed.failure().original(), key, kind));
        Resolution resolution = verdict.resolution();
        if (resolution != null) {
            store.change(session -> Resolutions.store(session, Map.of(claimed.id(), resolution)));
        }
        return verdict;
    }

    boolean mayBeLoadedUnseen(Claimed claimed, boolean isKeyKnown) {
        return store.ask(queries -> queries.resolutions().mayBeLoadedUnseen(judge, claimed.id(), isKeyKnown));
    }

    private boolean isRecheckDue() {
        return System.nanoTime() - nextRecheckAt >= 0;
    }

    /** A warning about the records that were skipped because other repairs had claimed them, if there were any. */
    Optional<String> whyLeftOut() {
        return held == 0
                ? Optional.empty()
                : Optional.of("It left out " + held + " records that another repair has claimed, in run "
                        + holders.stream().map(String::valueOf).collect(Collectors.joining(", "))
                        + ". If that run is dead, 'etltrail replay' on its machine frees them.");
    }

    @Override
    public void close() {
        store.close();
    }
}
