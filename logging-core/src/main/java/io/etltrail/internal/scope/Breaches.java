package io.etltrail.internal.scope;

import io.etltrail.Breach;
import io.etltrail.BreachException;
import io.etltrail.internal.Decimals;
import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.ExpectRule;
import io.etltrail.internal.policy.Redactor;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The breaches of one run or step, and what follows from them. Any thread may call it. */
final class Breaches {

    /** A check that is made for each row must not flood the log. */
    private static final int MOST_KEPT = 100;

    private static final Set<String> BUILT_IN = Set.of(Breach.MIN_ROWS, Breach.MAX_REJECT_PERCENT, Breach.NEW_INPUT);

    private final ContainerScope scope;
    private final CopyOnWriteArrayList<Breach> found = new CopyOnWriteArrayList<>();
    private final List<Breach> inherited = new CopyOnWriteArrayList<>();
    private final Set<String> unchecked = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable BreachException> failure = new AtomicReference<>();

    private volatile boolean refusesInput;

    Breaches(ContainerScope scope) {
        this.scope = scope;
    }

    List<Breach> all() {
        return List.copyOf(found);
    }

    /** Whether a breach of this attempt or an earlier one may still fail the run or step. */
    boolean mayFail() {
        return failure.get() != null || !inherited.isEmpty();
    }

    void throwIfFailing() {
        BreachException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    /**
     * Throws if a file has been loaded before, which must stop the step at once. Other breaches fail it only at its
     * end.
     */
    void throwIfRefusingInput() {
        if (refusesInput) {
            throwIfFailing();
        }
    }

    void inherit(Breach breach) {
        inherited.add(breach);
    }

    /** A check of the user's own. */
    boolean check(String name, @Nullable Object expected, @Nullable Object actual) {
        Redactor redactor = scope.redactor();
        String check = redactor.text(name, Text.CODE_LIMIT);
        inherited.removeIf(breach -> breach.expectation().equals(check));
        if (areEqual(expected, actual)) {
            return true;
        }
        add(
                new Breach(stepName(), check, redactor.value(name, text(expected)), redactor.value(name, text(actual))),
                scope.rules().expect());
        return false;
    }

    /**
     * Repeats each inherited breach of a user's own check that was not made again. A restart with nothing left to read
     * makes no checks, and must not succeed for that reason.
     */
    void repeatUncheckedOwn() {
        inherited.stream()
                .filter(breach -> !BUILT_IN.contains(breach.expectation()))
                .forEach(breach -> add(breach, scope.rules().expect()));
    }

    void add(Breach breach, ExpectRule rule) {
        boolean isKept = found.size() < MOST_KEPT && found.addIfAbsent(breach);
        if (rule.fails() && breach.expectation().equals(Breach.NEW_INPUT)) {
            refusesInput = true;
        }
        if (!isKept && (!rule.fails() || failure.get() != null)) {
            return;
        }
        BreachException error = rule.fails() ? new BreachException(breach) : null;
        failure.compareAndSet(null, error);
        scope.denySuccess(breach.message(), error);
        scope.run()
                .holdWatermarks((breach.step() == null ? "the run" : "the step '" + breach.step() + "'") + " breached "
                        + breach.expectation());
    }

    /**
     * Warns once that an expectation could not be checked. If the previous attempt breached it, that breach counts
     * again.
     */
    void couldNotCheck(@Nullable String step, String expectation, ExpectRule rule, String because) {
        if (unchecked.add(step + " " + expectation)) {
            String warning = "expect." + expectation + " could not be checked"
                    + (step == null ? "" : " for the step '" + step + "'") + ", because " + Text.sentence(because);
            scope.warning(warning);
            Notices.warn("Job '" + scope.run().name() + "': " + warning);
        }
        inherited.stream()
                .filter(breach -> breach.expectation().equals(expectation) && Objects.equals(breach.step(), step))
                .forEach(breach -> add(breach, rule));
    }

    /** Null for a run. */
    @Nullable
    String stepName() {
        return scope.source.stepId() == null ? null : scope.name();
    }

    private static boolean areEqual(@Nullable Object expected, @Nullable Object actual) {
        if (expected instanceof Number || actual instanceof Number) {
            BigDecimal one = Decimals.of(expected);
            BigDecimal other = Decimals.of(actual);
            return one != null && other != null && one.compareTo(other) == 0;
        }
        return Objects.deepEquals(expected, actual);
    }

    private static String text(@Nullable Object value) {
        return value == null ? "null" : Text.of(value);
    }
}
