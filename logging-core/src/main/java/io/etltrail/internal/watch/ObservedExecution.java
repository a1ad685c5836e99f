package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.Change;
import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.SqlStatement.Action;
import io.etltrail.internal.watch.sql.SqlStatement.Trait;
import io.etltrail.internal.watch.sql.SqlStatement.Write;
import io.etltrail.internal.watch.sql.TableRef;
import io.etltrail.spi.TableLocation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the driver's answer to one statement into results for the listener, and into rows for the step's tables. */
final class ObservedExecution implements SqlExecution {

    private record Target(Write write, QualifiedTable table, boolean canRollBack) {}

    private record Source(TableRef ref, QualifiedTable table) {}

    private final Long id;
    private final SqlStatement statement;
    private final BoundValues.Sets values;
    private final ConnectionTracker tracker;
    private final StepWatcher watcher;
    private final List<Target> targets = new ArrayList<>(1);
    private final List<Source> sources = new ArrayList<>(0);

    private volatile long[] counts = {};
    private SavepointSegment segment = new SavepointSegment();
    private @Nullable SQLException error;
    private boolean zeroMeansNoChange;
    private boolean surelyRan;
    private boolean cannotRollBack;
    private @Nullable Target counted;

    /** Cached, because it is needed for every record. */
    private @Nullable Kind kind;

    private ObservedExecution(
            long id, SqlStatement statement, BoundValues.Sets values, ConnectionTracker tracker, StepWatcher watcher) {
        this.id = id;
        this.statement = statement;
        this.values = values;
        this.tracker = tracker;
        this.watcher = watcher;
    }

    /** Prepares for a statement that is about to run. Returns null if it uses only tables that are not counted. */
    static @Nullable ObservedExecution of(
            long id, SqlStatement statement, BoundValues.Sets values, ConnectionTracker tracker, StepWatcher watcher) {
        if (statement.action() != Action.READ && !statement.mayWrite()) {
            return null;
        }
        ObservedExecution execution = new ObservedExecution(id, statement, values, tracker, watcher);
        for (Write write : statement.writes()) {
            QualifiedTable table = execution.tableThatCounts(write.table());
            if (table != null) {
                boolean canRollBack = tracker.canRollBack(statement, write.table(), table, watcher.step());
                Target target = new Target(write, table, canRollBack);
                execution.targets.add(target);
                execution.cannotRollBack |= !canRollBack;
                if (write.isCounted()) {
                    execution.counted = target;
                }
            }
        }
        if (statement.action() == Action.WRITE && execution.targets.isEmpty()) {
            execution.announceUncounted();
            return null;
        }
        for (TableRef read : statement.reads()) {
            QualifiedTable table = execution.tableThatCounts(read);
            if (table != null) {
                execution.sources.add(new Source(read, table));
            }
        }
        return statement.action() == Action.READ && execution.sources.isEmpty() ? null : execution;
    }

    private void announceUncounted() {
        for (Write write : statement.writes()) {
            if (!IgnoredTables.contains(write.table())) {
                QualifiedTable table = tracker.names().resolve(write.table(), watcher.step());
                boolean canRollBack = tracker.canRollBack(statement, write.table(), table, watcher.step());
                watcher.tell(listener -> listener.beforeUncountedWrite(canRollBack ? connection() : null));
            }
        }
    }

    private @Nullable QualifiedTable tableThatCounts(TableRef ref) {
        if (IgnoredTables.contains(ref)) {
            return null;
        }
        QualifiedTable table = tracker.names().resolve(ref, watcher.step());
        tracker.names().beforeUse(ref, watcher.step());
        return watcher.ask(listener -> listener.counts(table.name()), true) ? table : null;
    }

    boolean cannotRollBack() {
        return cannotRollBack;
    }

    /**
     * Records the driver's update counts or error.
     *
     * @param isAlone false if the SQL text has several statements, of which a driver may run only the first
     */
    void ended(long[] given, @Nullable SQLException failure, SavepointSegment place, boolean isAlone) {
        error = failure;
        surelyRan = isAlone;
        boolean keepsPartOfFailure = cannotRollBack() || statement.has(Trait.NOT_ATOMIC);
        long[] known = given;
        if (failure != null && keepsPartOfFailure && !tracker.rules().isInvalidSql(failure)) {
            // The rows before the one that failed may have stayed.
            known = statement.has(Trait.ONE_ROW)
                    ? given
                    : UpdateCounts.replace(given, UpdateCounts.FAILED, UpdateCounts.UNKNOWN);
            known = UpdateCounts.replace(known, UpdateCounts.UNDONE, UpdateCounts.UNKNOWN);
        }
        boolean lastsAtOnce = cannotRollBack() && place.fate() != StatementFate.COMMITTED;
        if (!lastsAtOnce) {
            segment = place;
        } else {
            boolean isPartly = targets.stream().anyMatch(Target::canRollBack);
            segment = SavepointSegment.endedAs(isPartly ? StatementFate.UNKNOWN : StatementFate.COMMITTED, null);
        }
        take(known);
        for (Target target : targets) {
            addTo(target, rowsOf(target));
        }
        if (statement.mayWrite() && segment.fate() == StatementFate.PENDING) {
            tracker.transaction().wrote(watcher, counted != null && hasChangedRows());
        }
    }

    /** Replaces the unknown update count with the number of rows that a RETURNING or OUTPUT clause gave. */
    void counted(long rows) {
        List<RowChanges> before = targets.stream().map(this::rowsOf).toList();
        take(new long[] {rows});
        for (int i = 0; i < targets.size(); i++) {
            addTo(targets.get(i), rowsOf(targets.get(i)).subtract(before.get(i)));
        }
    }

    /**
     * Converts the driver's counts to numbers of changed rows, and finds out whether a 0 among them proves that nothing
     * changed.
     */
    private void take(long[] given) {

        boolean isCount = counted != null
                && (!statement.has(Trait.CREATES_TABLE) || tracker.rules().countsRowsOfNewTable());
        boolean hasZero = false;
        for (int i = 0; i < given.length; i++) {
            if (given[i] >= 0 && !isCount) {
                given[i] = UpdateCounts.NO_COUNT;
            } else if (given[i] > 1 && statement.has(Trait.COUNTS_TWICE)) {
                given[i] = statement.has(Trait.ONE_ROW) ? 1 : UpdateCounts.SOME;
            }
            hasZero |= given[i] == 0;
        }
        zeroMeansNoChange = hasZero
                && counted != null
                && (statement.has(Trait.CREATES_TABLE)
                        || tracker.zeroMeansNoChange(counted.write(), counted.table(), watcher.step()));
        counts = given;
    }

    private RowChanges rowsOf(Target target) {
        long sum = 0;
        for (long count : counts) {
            if (!UpdateCounts.changedNothing(count)) {
                if (!target.write().isCounted() || rows(count) < 0) {
                    return RowChanges.of(target.write().changes(), -1);
                }
                sum += count;
            }
        }
        return RowChanges.of(target.write().changes(), sum);
    }

    private void addTo(Target target, RowChanges rows) {
        if (isListed(target.write().table()) && !UpdateCounts.changedNothing(counts)) {
            segment.add(watcher.step().total(target.table()), rows);
        }
    }

    /**
     * Adds the statement's time to the tables that it writes, or if it writes none, to those that it reads.
     *
     * @param seen the tables for which this call has already been counted as a statement
     */
    void addTime(long nanos, Set<TableTotal> seen) {
        for (Target target : targets) {
            if (isListed(target.write().table())) {
                use(target.write().table(), target.table(), false, nanos / targets.size(), seen);
            }
        }
        for (Source source : sources) {
            // In a statement that failed, a supposed table name may be part of a badly quoted literal.
            if (error == null && isListed(source.ref())) {
                use(source.ref(), source.table(), true, targets.isEmpty() ? nanos / sources.size() : 0, seen);
            }
        }
    }

    private void use(TableRef ref, QualifiedTable table, boolean isRead, long nanos, Set<TableTotal> seen) {
        TableTotal total = watcher.step().total(table);
        TableLocation location = tracker.names().locate(ref, !isRead, watcher.step());
        if (location != null) {
            total.foundAt(location);
        }
        total.used(isRead, seen.add(total) ? 1 : 0, nanos);
    }

    private boolean isListed(TableRef table) {
        boolean neverRan = error != null && tracker.rules().isInvalidSql(error) && UpdateCounts.changedNothing(counts);
        return !neverRan && !tracker.names().isTemporary(table);
    }

    private boolean hasChangedRows() {
        for (long count : counts) {
            if (hasChanged(count)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasChanged(long count) {
        return count > 0
                || count == UpdateCounts.SOME
                || (count == UpdateCounts.NO_COUNT && surelyRan && statement.has(Trait.ALWAYS_INSERTS));
    }

    private long rows(long count) {
        return count > 0 || (count == 0 && zeroMeansNoChange) ? count : -1;
    }

    @Override
    public Object statement() {
        return id;
    }

    @Override
    public Kind kind() {
        if (kind == null) {
            kind = findKind();
        }
        return kind;
    }

    private Kind findKind() {
        if (statement.action() != Action.WRITE) {
            return statement.action() == Action.READ ? Kind.READ : Kind.OPAQUE;
        }
        Set<Change> changes = EnumSet.noneOf(Change.class);
        targets.forEach(target -> changes.addAll(target.write().changes()));
        if (changes.size() > 1) {
            return Kind.MIXED;
        }
        return switch (changes.iterator().next()) {
            case INSERT -> Kind.INSERT;
            case UPDATE -> Kind.UPDATE;
            case DELETE -> Kind.DELETE;
        };
    }

    @Override
    public @Nullable String table() {
        boolean isOne = targets.size() == 1
                || targets.stream().map(Target::table).distinct().count() == 1;
        return isOne ? targets.get(0).table().name() : null;
    }

    @Override
    public int size() {
        return counts.length;
    }

    @Override
    public Result result(int set) {
        long count = counts[set];
        if (hasChanged(count)) {
            return Result.CHANGED;
        } else if (count == 0 && zeroMeansNoChange && statement.writes().size() == 1) {
            return Result.UNCHANGED;
        } else if (count == 0 || count == UpdateCounts.NO_COUNT) {
            return Result.RAN;
        }
        return count == UpdateCounts.FAILED
                ? Result.FAILED
                : count == UpdateCounts.SKIPPED ? Result.SKIPPED : Result.UNKNOWN;
    }

    @Override
    public long count(int set) {
        long count = counts[set];
        return UpdateCounts.changedNothing(count) ? 0 : statement.writes().size() == 1 ? rows(count) : -1;
    }

    @Override
    public @Nullable SQLException error() {
        return error;
    }

    @Override
    public boolean isDuplicateKey() {
        return error != null && tracker.rules().isDuplicateKey(error);
    }

    @Override
    public int parameters() {
        return values.parameters();
    }

    @Override
    public @Nullable Object value(int set, int parameter) {
        return values.value(set, parameter);
    }

    @Override
    public StatementFate fate() {
        return segment.fate();
    }

    @Override
    public Supplier<StatementFate> fateSource() {
        return segment;
    }

    @Override
    public Object connection() {
        return tracker.transaction();
    }

    @Override
    public @Nullable SQLException undoneBy() {
        return segment.undoneBy();
    }
}
