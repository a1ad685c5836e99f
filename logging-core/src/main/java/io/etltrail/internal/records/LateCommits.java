package io.etltrail.internal.records;

import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.TransactionWrites;
import io.etltrail.internal.watch.SqlExecution;
import io.etltrail.internal.watch.StatementFate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/**
 * Journals the commit result of pending writes once their connection has committed. Usually that is at once, but a
 * writer with its own connection may commit later than the step does.
 */
final class LateCommits {
    private final StepScope step;
    private final Deque<Waiting> waiting = new ArrayDeque<>();

    private record Waiting(TransactionWrites writes, List<Supplier<StatementFate>> fates) {
        boolean all(StatementFate fate) {
            return fates.stream().allMatch(each -> each.get() == fate);
        }

        boolean isOpen() {
            return fates.stream().anyMatch(each -> each.get() == StatementFate.PENDING);
        }
    }

    LateCommits(StepScope step) {
        this.step = step;
    }

    synchronized void add(TransactionWrites writes, List<SqlExecution> uncommitted) {
        while (!waiting.isEmpty() && !waiting.peek().isOpen()) {
            settle(waiting.remove());
        }
        if (uncommitted.isEmpty()) {
            writes.settle(CommitResult.Kind.COMMITTED);
        } else {
            waiting.add(new Waiting(
                    writes,
                    uncommitted.stream()
                            .map(SqlExecution::fateSource)
                            .distinct()
                            .toList()));
        }
    }

    /** Called at the step's end. Writes whose transaction is still open are logged as in doubt. */
    synchronized void close() {
        waiting.forEach(this::settle);
        waiting.clear();
    }

    private void settle(Waiting late) {
        if (late.all(StatementFate.COMMITTED)) {
            late.writes().settle(CommitResult.Kind.COMMITTED);
            return;
        }
        late.writes()
                .settle(
                        late.all(StatementFate.ROLLED_BACK)
                                ? CommitResult.Kind.ROLLED_BACK
                                : CommitResult.Kind.IN_DOUBT);
        String trouble = "the step '" + step.name() + "' went on past writes that their connection did not commit";
        step.run().holdWatermarks(trouble);
        if (!step.hasWarned("late")) {
            step.warnOnce("late", "Its writer did not commit its own connection, and the step went on.");
            step.denySuccess("Some records were written on a connection that did not commit them.");
        }
    }
}
