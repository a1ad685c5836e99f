package io.etltrail.internal.records;

import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.integration.WriterTraits;
import io.etltrail.internal.watch.SqlExecution;
import io.etltrail.internal.watch.StatementFate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a writer: the records that it was given, and the statements that it ran. A statement is "tied" when it is
 * known which record each of its sets of parameters belongs to, and "untied" otherwise.
 */
final class WriteAttempt {
    private static final int NO_TIE = -1;

    private final List<SqlExecution> executions = new ArrayList<>();

    /**
     * For each execution, the items that one of EtlTrail's writers says it wrote. An empty list means that the
     * execution must not be tied to any record.
     */
    private final Map<SqlExecution, List<?>> itemsByExecution = new HashMap<>(4);

    private List<TrackedRecord> records = List.of();
    private @Nullable List<?> nextIsFor;
    private @Nullable Ties ties;
    private boolean hasReturned;

    /** Is called with one set of parameters of one execution. */
    interface SetVisitor {
        void visit(SqlExecution execution, int set);
    }

    /**
     * Sets the records, in the order of the chunk. During a retry item by item, the one record may be known only after
     * the write.
     */
    void offer(List<TrackedRecord> offered) {
        records = offered;
        ties = null;
    }

    void returned() {
        hasReturned = true;
        ties = null;
    }

    boolean hasReturned() {
        return hasReturned;
    }

    List<TrackedRecord> records() {
        return records;
    }

    void add(SqlExecution execution) {
        executions.add(execution);
        if (nextIsFor != null && execution.kind() != SqlExecution.Kind.READ) {
            itemsByExecution.put(execution, nextIsFor);
            nextIsFor = null;
        }
        ties = null;
    }

    /** Adds a statement from another thread. It may not be the writer's, so it is tied to no record. */
    void addUntied(SqlExecution execution) {
        executions.add(execution);
        itemsByExecution.put(execution, List.of());
        ties = null;
    }

    /** The next write has one set of parameters for each of these items. */
    void nextWriteIsFor(List<?> items) {
        nextIsFor = items;
    }

    boolean hasWrites() {
        return executions.stream().anyMatch(WriteAttempt::isWrite);
    }

    boolean allWrites(Predicate<SqlExecution> test) {
        return executions.stream().filter(WriteAttempt::isWrite).allMatch(test);
    }

    /** The error of the last statement, if it failed. */
    @Nullable
    SQLException lastError() {
        return executions.isEmpty()
                ? null
                : executions.get(executions.size() - 1).error();
    }

    List<SqlExecution> uncommittedWrites() {
        return executions.stream()
                .filter(execution -> isWrite(execution) && execution.fate() == StatementFate.PENDING)
                .toList();
    }

    /**
     * Divides the given number of written records of unknown kind into inserts, updates and deletes. That is possible
     * only if the untied writes changed exactly that many rows of one table, one row for each set of parameters.
     * Otherwise the counts are unknown.
     */
    Counts kindsOfUntiedWrites(long unknown) {
        List<SqlExecution> untied = ties == null ? List.of() : ties.untied;
        Counts kinds = Counts.UNKNOWN;
        for (SqlExecution execution : untied) {
            Outcome kind = Evidence.kindOf(execution).outcome();
            boolean isRowByRow = IntStream.range(0, execution.size()).allMatch(set -> changedOneRow(execution, set));
            if (kind == Outcome.WRITTEN
                    || !isRowByRow
                    || execution.fate() == StatementFate.ROLLED_BACK
                    || !Objects.equals(execution.table(), untied.get(0).table())) {
                return Counts.UNKNOWN;
            }
            kinds = kinds.plus(kind.count(), execution.size());
        }
        if (unknown == 0
                || ChunkLog.WRITE_KINDS.stream().mapToLong(kinds::orZero).sum() != unknown) {
            return Counts.UNKNOWN;
        }
        return ChunkLog.WRITE_KINDS.stream().reduce(kinds, (sum, kind) -> sum.plus(kind, 0), Counts::plus);
    }

    private static boolean changedOneRow(SqlExecution execution, int set) {
        return execution.result(set) == SqlExecution.Result.CHANGED && execution.count(set) <= 1;
    }

    Ties ties(WriterTraits writer) {
        if (ties == null) {
            ties = new Ties(places(writer));
        }
        return ties;
    }

    private Map<SqlExecution, int[]> places(WriterTraits writer) {
        int inChunk =
                (int) records.stream().filter(record -> !record.awaitsWriter()).count();
        Map<SqlExecution, int[]> places = new HashMap<>();
        List<SqlExecution> others = new ArrayList<>();
        for (SqlExecution execution : executions) {
            List<?> items = itemsByExecution.get(execution);
            if (items != null) {
                int[] own = placesOf(items);
                if (own.length == execution.size()) {
                    places.put(execution, own);
                } else if (!items.isEmpty()) {
                    others.add(execution); // A wrapper passed the writer items that are not the chunk's.
                }
            } else if (writer.isByPlace() && execution.size() == inChunk) {
                places.put(execution, IntStream.range(0, inChunk).toArray());
            } else {
                others.add(execution);
            }
        }
        places.putAll(KeyParameters.tie(records, others, hasReturned));
        return places;
    }

    /**
     * Returns the index of each item in the chunk. The items must be in its order, and those not in it are left out.
     */
    private int[] placesOf(List<?> items) {
        IntStream.Builder places = IntStream.builder();
        int place = 0;
        for (Object item : items) {
            while (place < records.size() && !records.get(place).isWrittenAs(item)) {
                place++;
            }
            if (place < records.size()) {
                places.add(place++);
            }
        }
        return places.build().toArray();
    }

    private static boolean isWrite(SqlExecution execution) {
        return execution.kind() != SqlExecution.Kind.READ;
    }

    /** Each record's writes as a linked list in arrays, since a chunk can be very large. */
    final class Ties {
        private final List<SqlExecution> untied = new ArrayList<>();
        private final int[] first = new int[records.size()];
        private final int[] next;
        private final int[] sets;
        private final SqlExecution[] owners;

        private Ties(Map<SqlExecution, int[]> places) {
            int size = places.values().stream().mapToInt(tied -> tied.length).sum();
            next = new int[size];
            sets = new int[size];
            owners = new SqlExecution[size];
            Arrays.fill(first, NO_TIE);
            // Backwards, so that each list ends up in the order in which the statements ran.
            for (int i = executions.size() - 1; i >= 0; i--) {
                SqlExecution execution = executions.get(i);
                int[] tied = isWrite(execution) ? places.get(execution) : null;
                for (int set = tied == null ? -1 : tied.length - 1; tied != null && set >= 0; set--) {
                    next[--size] = first[tied[set]];
                    first[tied[set]] = size;
                    sets[size] = set;
                    owners[size] = execution;
                }
            }
            executions.stream()
                    .filter(execution -> isWrite(execution) && !places.containsKey(execution))
                    .forEach(untied::add);
        }

        void ofRecord(int place, SetVisitor visitor) {
            for (int tie = first[place]; tie != NO_TIE; tie = next[tie]) {
                visitor.visit(owners[tie], sets[tie]);
            }
        }

        void untied(SetVisitor visitor) {
            for (SqlExecution execution : untied) {
                for (int set = 0; set < execution.size(); set++) {
                    visitor.visit(execution, set);
                }
            }
        }
    }
}
