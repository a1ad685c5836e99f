package io.etltrail.internal.watch;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.spi.TableUse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Watches one step's SQL. It binds threads to the step, and sums up what their statements did to each table. */
public final class StepSql {

    static final int MAX_TABLES = 1_000;

    /** Takes the rows of all tables beyond {@link #MAX_TABLES}. */
    private static final QualifiedTable OTHER_TABLES = new QualifiedTable("", "(other tables)");

    private static final SqlListener NO_LISTENER = new SqlListener() {};

    private final @Nullable Object owner;
    private final Consumer<Throwable> onFault;
    private final Map<QualifiedTable, TableTotal> totals = new LinkedHashMap<>();
    private final Map<Object, Boolean> catalogAnswers = new ConcurrentHashMap<>();
    private final Set<TableTotal> changed = ConcurrentHashMap.newKeySet();
    private volatile boolean hasEnded;
    private volatile boolean locatesTables;
    private volatile boolean hasThreads = true;
    private boolean hasLostTrack;
    private boolean wasUnwrapped;

    /** The consumer receives the exceptions of listeners and of the watching code. Neither reaches the job. */
    public StepSql(Consumer<Throwable> onFault) {
        this(null, onFault);
    }

    /** The owner is the step that {@link SqlWatch#stepOfThread} returns for the threads that are bound here. */
    public StepSql(@Nullable Object owner, Consumer<Throwable> onFault) {
        this.owner = owner;
        this.onFault = onFault;
    }

    /** From now on, also finds each table's server and full name, which lineage needs. */
    public void locateTables() {
        locatesTables = true;
    }

    boolean locatesTables() {
        return locatesTables;
    }

    /**
     * Binds the calling thread to this step until the handle is closed. Bindings nest, and only the innermost listener
     * is called.
     */
    public SqlWatch.Handle bind(SqlListener listener) {
        return new ThreadBinding(new StepWatcher(this, listener));
    }

    /**
     * Binds the calling thread only to count rows by table. If it is already bound to this step, it keeps its listener.
     */
    public SqlWatch.Handle bind() {
        StepWatcher current = SqlWatch.current();
        return current != null && current.step() == this ? () -> {} : bind(NO_LISTENER);
    }

    /** The tables in the order of their first use, with the rows that are committed so far. */
    public synchronized List<TableUse> tables() {
        return totals.values().stream().map(this::use).toList();
    }

    /**
     * The tables that a connection's open transaction has changed, as they will be if it commits.
     *
     * @param connection as {@link SqlExecution#connection} gives it
     */
    public List<TableUse> tablesOnceCommitted(Object connection) {
        Map<TableTotal, RowChanges> open =
                connection instanceof WatchedTransaction transaction ? transaction.changes() : Map.of();
        synchronized (this) {
            return totals.values().stream()
                    .filter(open::containsKey)
                    .map(total -> use(total.plus(Objects.requireNonNull(open.get(total)))))
                    .toList();
        }
    }

    /** Those of {@link #tables} that have changed since the last call. It is for the step's journal entries. */
    public List<TableUse> takeChangedTables() {
        if (changed.isEmpty()) {
            return List.of();
        }
        synchronized (this) {
            List<TableUse> taken = new ArrayList<>();
            for (TableTotal total : totals.values()) {
                if (changed.remove(total)) {
                    taken.add(use(total));
                }
            }
            return List.copyOf(taken);
        }
    }

    /**
     * The sum over {@link #tables}. A count is unknown if it is unknown for any table, and all are unknown if no write
     * was committed.
     */
    public synchronized Counts counts() {
        if (totals.values().stream().noneMatch(TableTotal::wasWritten)) {
            return Counts.UNKNOWN;
        }
        List<TableUse> tables = tables();
        return sum(tables, Count.WRITTEN, TableUse::rowsWritten)
                .plus(sum(tables, Count.INSERTED, TableUse::rowsInserted))
                .plus(sum(tables, Count.UPDATED, TableUse::rowsUpdated))
                .plus(sum(tables, Count.DELETED, TableUse::rowsDeleted));
    }

    /** Stops watching, and unbinds the step's threads. */
    public void end() {
        stopWatching();
        hasThreads = false;
        ThreadBinding.dropEnded();
    }

    /** Stops watching, but leaves the threads bound. A table with uncommitted changes gets unknown row counts. */
    public synchronized void stopWatching() {
        if (!hasEnded) {
            hasEnded = true;
            totals.values().forEach(TableTotal::end);
            catalogAnswers.clear();
        }
    }

    private TableUse use(TableTotal total) {
        return total.use(hasLostTrack, wasUnwrapped);
    }

    private static Counts sum(List<TableUse> tables, Count count, Function<TableUse, @Nullable Long> number) {
        long sum = 0;
        for (TableUse table : tables) {
            Long rows = number.apply(table);
            if (rows == null) {
                return Counts.UNKNOWN;
            }
            sum += rows;
        }
        return Counts.UNKNOWN.plus(count, sum);
    }

    @Nullable
    Object owner() {
        return owner;
    }

    boolean hasThreads() {
        return hasThreads;
    }

    boolean hasEnded() {
        return hasEnded;
    }

    synchronized TableTotal total(QualifiedTable table) {
        if (hasEnded) {
            // The step has ended during the statement, so nobody will see this total.
            return new TableTotal(table, unused -> {});
        }
        boolean hasRoom = totals.size() < MAX_TABLES || totals.containsKey(table);
        return totals.computeIfAbsent(hasRoom ? table : OTHER_TABLES, key -> new TableTotal(key, changed::add));
    }

    /** Runs a catalog query, and caches its answer for the rest of the step. */
    boolean askOnce(Object question, BooleanSupplier catalog) {
        Boolean answer = catalogAnswers.get(question);
        if (answer == null) {
            answer = catalog.getAsBoolean();
            if (catalogAnswers.size() >= 4 * MAX_TABLES) {
                catalogAnswers.clear();
            }
            catalogAnswers.put(question, answer);
        }
        return answer;
    }

    void catalogChanged() {
        catalogAnswers.clear();
    }

    synchronized void unwrapped() {
        if (!hasEnded && !wasUnwrapped) {
            wasUnwrapped = true;
            changed.addAll(totals.values());
        }
    }

    /**
     * Makes all row counts unknown after a fault in the watching code, which may have missed a statement or a commit.
     */
    void lostTrack(Throwable fault) {
        synchronized (this) {
            hasLostTrack |= !hasEnded;
            changed.addAll(totals.values());
        }
        report(fault);
    }

    void report(Throwable fault) {
        try {
            onFault.accept(fault);
        } catch (Throwable again) {
            // The fault handler itself has failed, and the job must go on.
        }
    }
}
