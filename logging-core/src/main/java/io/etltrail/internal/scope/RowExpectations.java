package io.etltrail.internal.scope;

import io.etltrail.Breach;
import io.etltrail.internal.policy.ExpectRule;
import io.etltrail.internal.store.StepRows;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Checks {@code min-rows} and {@code max-reject-percent} for one run or step. It also checks them for the flows and
 * partitioned steps directly in it, which have no end of their own.
 */
final class RowExpectations {

    private final ContainerScope scope;
    private final Breaches breaches;
    private final Map<String, ExpectRule> workers = new LinkedHashMap<>();
    private final Map<String, ExpectRule> flows = new LinkedHashMap<>();

    /** The steps at any depth in it that have ended, by name. */
    private final Map<String, StepRows> inner = new LinkedHashMap<>();

    private boolean hasUnfinishedSteps;

    RowExpectations(ContainerScope scope, Breaches breaches) {
        this.scope = scope;
        this.breaches = breaches;
    }

    synchronized void addWorker(String name, ExpectRule rule) {
        if (rule.countsRows()) {
            workers.put(name, rule);
        }
    }

    synchronized void addFlow(String name, ExpectRule rule) {
        if (rule.givenMinRows() != null) {
            flows.put(name, rule);
        }
    }

    synchronized boolean hasAny() {
        return scope.rules().expect().countsRows() || !workers.isEmpty() || !flows.isEmpty();
    }

    synchronized void add(StepRows step) {
        inner.merge(
                step.name(),
                step,
                (before, next) -> RowTally.with(next, before.counts().plus(next.counts())));
    }

    /** Adds the counts of a step that has ended, and of the steps in it. */
    void innerEnded(RowExpectations ofStep, StepRows step) {
        List<StepRows> steps = ofStep.withInner(step);
        boolean isUnfinished = !step.reachedItsEnd() || ofStep.hasUnfinishedSteps();
        synchronized (this) {
            steps.forEach(this::add);
            hasUnfinishedSteps |= isUnfinished;
        }
    }

    /** @param own null for a run */
    void judge(@Nullable StepRows own) {
        List<StepRows> steps = withInner(own);
        ExpectRule rule = scope.rules().expect();
        String name = breaches.stepName();
        if (own != null && own.partitionOf() == null) {
            judgeRejects(name, rule, List.of(own), step -> step.name().equals(name));
        }
        if (hasUnfinishedSteps()) {
            return; // A step that did not finish already explains the missing rows.
        }
        judgeRows(name, rule, steps, step -> name == null || isOrIsIn(step, name));
        copyOf(workers).forEach((worker, ofWorker) -> {
            judgeRows(worker, ofWorker, steps, step -> isOrIsIn(step, worker));
            judgeRejects(worker, ofWorker, steps, step -> worker.equals(step.partitionOf()));
        });
        // The store does not know which flow a step of an earlier attempt was in, so all of them count.
        copyOf(flows)
                .forEach((flow, ofFlow) -> judgeRows(
                        flow, ofFlow, matching(steps, step -> step.within().contains(flow)), step -> true));
    }

    private void judgeRows(
            @Nullable String name, ExpectRule rule, List<StepRows> steps, Predicate<StepRows> isIncluded) {
        Long least = rule.givenMinRows();
        if (least == null || RowTally.of(matching(steps, isIncluded)).rows() >= least) {
            return;
        }
        RunHistory.Answer<List<StepRows>> earlier = scope.run().history().earlierSteps();
        RowTally tally = tally(earlier.found(), steps, isIncluded, false);
        if (rule.minRowsIsForAllJobs() && !tally.countsReads() && earlier.doubt() == null) {
            return;
        }
        if (tally.rows() >= least) {
            if (tally(earlier.found(), steps, isIncluded, true).rows() < least) {
                breaches.couldNotCheck(
                        name,
                        Breach.MIN_ROWS,
                        rule,
                        "this is a restart, and a reader that saves no state may have read rows again");
            }
            return;
        }
        if (earlier.doubt() != null) {
            breaches.couldNotCheck(name, Breach.MIN_ROWS, rule, "this is a restart and " + earlier.doubt());
        } else {
            breaches.add(new Breach(name, Breach.MIN_ROWS, "at least " + rows(least), rows(tally.rows())), rule);
        }
    }

    private void judgeRejects(
            @Nullable String name, ExpectRule rule, List<StepRows> steps, Predicate<StepRows> isIncluded) {
        BigDecimal most = rule.givenMaxRejectPercent();
        if (most == null) {
            return;
        }
        RunHistory.Answer<List<StepRows>> earlier = scope.run().history().earlierSteps();
        if (earlier.doubt() != null) {
            breaches.couldNotCheck(name, Breach.MAX_REJECT_PERCENT, rule, "this is a restart and " + earlier.doubt());
            return;
        }
        RowTally tally = tally(earlier.found(), steps, isIncluded, false);
        BigDecimal rows = BigDecimal.valueOf(tally.rows());
        BigDecimal hundredfold = BigDecimal.valueOf(tally.rejected()).movePointRight(2);
        if (tally.rows() >= Objects.requireNonNullElse(rule.givenPercentFromRows(), 1L)
                && hundredfold.compareTo(most.multiply(rows)) > 0) {
            // Rounded up, so that it never reads as within the limit.
            BigDecimal percent = hundredfold.divide(rows, 2, RoundingMode.UP).stripTrailingZeros();
            String actual = String.format(
                    Locale.ROOT, "%s%% (%,d of %s)", percent.toPlainString(), tally.rejected(), rows(tally.rows()));
            breaches.add(
                    new Breach(
                            name, Breach.MAX_REJECT_PERCENT, "at most " + most.toPlainString() + "% rejected", actual),
                    rule);
        }
    }

    /**
     * Counts the rows of this attempt and the earlier ones. Unless its reader says otherwise, a step is assumed to
     * continue after an interrupted attempt, and to start over after a finished one.
     */
    private RowTally tally(
            List<StepRows> earlier,
            List<StepRows> steps,
            Predicate<StepRows> isIncluded,
            boolean assumeUnsureStartsOver) {
        return RowTally.of(matching(earlier, isIncluded), matching(steps, isIncluded), before -> {
            ReaderStart start = scope.run().readerStarts().get(before.name());
            if (start == null && steps.stream().noneMatch(step -> step.name().equals(before.name()))) {
                start = ReaderStart.UNSURE; // It ran only in earlier runs, and the store does not know where it began.
            }
            return start == ReaderStart.FIRST_ROW
                    || (start == ReaderStart.UNSURE && assumeUnsureStartsOver)
                    || (start != ReaderStart.SAVED_PLACE && before.reachedItsEnd());
        });
    }

    private synchronized List<StepRows> withInner(@Nullable StepRows own) {
        if (own == null) {
            return List.copyOf(inner.values());
        }
        List<StepRows> steps = new ArrayList<>(List.of(own));
        for (StepRows step : inner.values()) {
            Set<String> within = new HashSet<>(step.within());
            within.addAll(own.within());
            within.add(own.name());
            steps.add(new StepRows(step.name(), step.partitionOf(), within, step.counts(), step.reachedItsEnd()));
        }
        return steps;
    }

    private synchronized boolean hasUnfinishedSteps() {
        return hasUnfinishedSteps;
    }

    private synchronized Map<String, ExpectRule> copyOf(Map<String, ExpectRule> rules) {
        return new LinkedHashMap<>(rules);
    }

    private static boolean isOrIsIn(StepRows step, String name) {
        return step.name().equals(name) || step.within().contains(name);
    }

    private static List<StepRows> matching(List<StepRows> steps, Predicate<StepRows> isIncluded) {
        return steps.stream().filter(isIncluded).toList();
    }

    private static String rows(long rows) {
        return String.format(Locale.ROOT, rows == 1 ? "%,d row" : "%,d rows", rows);
    }
}
