package io.etltrail.internal.records;

import io.etltrail.integration.Framework;
import io.etltrail.integration.RecordTracker;
import io.etltrail.internal.watch.SqlExecution;
import io.etltrail.internal.watch.SqlListener;
import io.etltrail.internal.watch.StatementFate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Listens to one step's SQL, and passes it on to the step's chunks, or to its transactions if it has no items. */
final class StepStatements implements SqlListener {

    private static final int MOST_REMEMBERED = 1_000;

    private final RecordTracker tracker;
    private final Framework framework;
    private final StepRecords records;
    private final TransactionRouter transactions;
    private final Map<Object, Boolean> isFromListener = new ConcurrentHashMap<>();

    StepStatements(RecordTracker tracker, Framework framework, StepRecords records, TransactionRouter transactions) {
        this.tracker = tracker;
        this.framework = framework;
        this.records = records;
        this.transactions = transactions;
    }

    RecordTracker tracker() {
        return tracker;
    }

    @Override
    public boolean counts(String table) {
        return !framework.isBookkeeping(table);
    }

    @Override
    public void beforeUncountedWrite(@Nullable Object connection) {
        records.bookkeepingOn(connection);
    }

    @Override
    public boolean wantsValues() {
        return records.wantsValues();
    }

    @Override
    public void preparedWrite() {
        records.preparedWrite(framework::isInListener);
    }

    @Override
    public void beforeLastingWrite() {
        records.beforeLastingWrite();
    }

    @Override
    public void executed(SqlExecution execution) {
        if (execution.fate() == StatementFate.PENDING) {
            framework.ranUncommittedStatement();
        }
        if (framework.hasItems()) {
            records.executed(execution, () -> isFromListener(execution.statement()));
        } else if (execution.kind() != SqlExecution.Kind.READ) {
            transactions.tell(transaction -> transaction.executed(execution));
        }
    }

    @Override
    public void savepointSet(Object savepoint) {
        tellUnlessItems(transaction -> transaction.savepointSet(savepoint));
    }

    @Override
    public void savepointReleased(Object savepoint) {
        tellUnlessItems(transaction -> transaction.savepointReleased(savepoint));
    }

    @Override
    public void rolledBackTo(Object savepoint) {
        tellUnlessItems(transaction -> transaction.rolledBackTo(savepoint));
    }

    @Override
    public boolean endsElsewhere(Consumer<StatementFate> connection) {
        return framework.endsClosedConnection(end -> connection.accept(GuardedListener.fateOf(end)));
    }

    @Override
    public void unwrapped() {
        records.unwrapped();
        transactions.unwrapped();
    }

    private void tellUnlessItems(Consumer<ReportingTransaction> event) {
        if (!framework.hasItems()) {
            transactions.tell(event);
        }
    }

    /** Whether a listener ran the statement. The answer is cached, since the framework may have to walk the stack. */
    private boolean isFromListener(Object statement) {
        if (isFromListener.size() > MOST_REMEMBERED) {
            isFromListener.clear();
        }
        Boolean known = isFromListener.get(statement);
        return known != null ? known : isFromListener.computeIfAbsent(statement, unused -> framework.isInListener());
    }
}
