package io.etltrail.internal.records;

import io.etltrail.internal.Text;
import io.etltrail.internal.watch.SqlExecution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ties statements to records by comparing bound values with record keys. A statement is tied if all the values of one
 * parameter are keys of the chunk, and no other parameter is an equally good match. The ties are used only if together
 * they cover every record.
 */
final class KeyParameters {
    private final List<TrackedRecord> records;
    private final List<SqlExecution> executions;
    private final Map<String, Integer> firstPlaces = new HashMap<>();

    /**
     * A parameter that may be the key, with its values from all the executions of one statement.
     *
     * @param isTheChunk whether the values are exactly the chunk's keys, in order
     * @param followsUp whether each execution has the same key as the one just before it, as an update after a failed
     *     insert does
     */
    private record Candidate(List<String> keys, int distinct, boolean isTheChunk, boolean followsUp) {
        static final Comparator<Candidate> LIKELIEST_LAST = Comparator.comparing(Candidate::isTheChunk)
                .thenComparingInt(Candidate::distinct)
                .thenComparing(Candidate::followsUp);
    }

    private KeyParameters(List<TrackedRecord> records, List<SqlExecution> executions) {
        this.records = records;
        this.executions = executions;
    }

    /**
     * Returns, for each execution that can be tied, the index of the record that each set of parameters belongs to.
     *
     * @param isComplete false if the writer threw, and so may have written only part of the chunk
     */
    static Map<SqlExecution, int[]> tie(
            List<TrackedRecord> records, List<SqlExecution> executions, boolean isComplete) {
        if (executions.isEmpty()) {
            return Map.of();
        }
        KeyParameters search = new KeyParameters(records, executions);
        // The common case, one batch in the order of the chunk, needs no table of keys.
        return executions.size() == 1 && search.isOneBatchInOrder()
                ? Map.of(executions.get(0), IntStream.range(0, records.size()).toArray())
                : search.tie(isComplete);
    }

    private boolean isOneBatchInOrder() {
        SqlExecution batch = executions.get(0);
        return batch.size() == records.size()
                && IntStream.range(0, batch.parameters())
                        .anyMatch(parameter -> IntStream.range(0, batch.size()).allMatch(set -> {
                            String key = records.get(set).key;
                            return key != null && key.equals(keyIn(batch, set, parameter));
                        }));
    }

    private Map<SqlExecution, int[]> tie(boolean isComplete) {
        for (int place = 0; place < records.size(); place++) {
            String key = records.get(place).key;
            if (key != null) {
                firstPlaces.putIfAbsent(key, place);
            }
        }
        Map<Object, List<Integer>> byStatement = new LinkedHashMap<>();
        for (int i = 0; i < executions.size(); i++) {
            byStatement
                    .computeIfAbsent(executions.get(i).statement(), unused -> new ArrayList<>())
                    .add(i);
        }
        Map<SqlExecution, List<String>> keys = new HashMap<>();
        Set<SqlExecution> inOrder = new HashSet<>();
        for (List<Integer> statement : byStatement.values()) {
            Candidate chosen = choose(statement, keys);
            if (chosen != null
                    && (isComplete
                            || chosen.isTheChunk()
                            || chosen.distinct() == chosen.keys().size())) {
                int from = 0;
                for (int index : statement) {
                    SqlExecution execution = executions.get(index);
                    keys.put(execution, chosen.keys().subList(from, from += execution.size()));
                    if (chosen.isTheChunk()) {
                        inOrder.add(execution);
                    }
                }
            }
        }
        Map<SqlExecution, int[]> places = places(keys, inOrder);
        SqlExecution last = executions.get(executions.size() - 1);
        if (isComplete && mayBeCheckpoint(last, places)) {
            Map<SqlExecution, int[]> others = new HashMap<>(places);
            others.remove(last);
            if (namesEveryRecord(others, true)) {
                return others;
            }
        }
        return namesEveryRecord(places, isComplete) ? places : Map.of();
    }

    /**
     * Whether the last statement may be a checkpoint, such as an update that stores the chunk's last key in a separate
     * table. It contains a record's key, but does not write that record.
     */
    private boolean mayBeCheckpoint(SqlExecution last, Map<SqlExecution, int[]> places) {
        return records.size() > 1
                && last.size() == 1
                && last.kind() != SqlExecution.Kind.INSERT
                && places.keySet().stream()
                        .noneMatch(each -> !each.equals(last) && Objects.equals(each.table(), last.table()));
    }

    private @Nullable Candidate choose(List<Integer> statement, Map<SqlExecution, List<String>> tied) {
        Set<Candidate> distinct = new LinkedHashSet<>();
        for (int parameter = 0; parameter < executions.get(statement.get(0)).parameters(); parameter++) {
            Candidate candidate = candidate(statement, parameter, tied);
            if (candidate != null) {
                distinct.add(candidate);
            }
        }
        List<Candidate> candidates = new ArrayList<>(distinct);
        candidates.sort(Candidate.LIKELIEST_LAST.reversed());
        boolean isAmbiguous =
                candidates.size() > 1 && Candidate.LIKELIEST_LAST.compare(candidates.get(0), candidates.get(1)) == 0;
        return candidates.isEmpty() || isAmbiguous ? null : candidates.get(0);
    }

    /** Returns the parameter as a candidate, or null if one of its values is not a key of the chunk. */
    private @Nullable Candidate candidate(
            List<Integer> statement, int parameter, Map<SqlExecution, List<String>> tied) {
        List<String> keys = new ArrayList<>();
        boolean followsUp = true;
        for (int index : statement) {
            SqlExecution execution = executions.get(index);
            for (int set = 0; set < execution.size(); set++) {
                String key = keyIn(execution, set, parameter);
                if (key == null || !firstPlaces.containsKey(key)) {
                    return null;
                }
                keys.add(key);
                followsUp = followsUp && index > 0 && List.of(key).equals(tied.get(executions.get(index - 1)));
            }
        }
        boolean isTheChunk = keys.size() == records.size()
                && IntStream.range(0, keys.size())
                        .allMatch(place -> keys.get(place).equals(records.get(place).key));
        return new Candidate(keys, new HashSet<>(keys).size(), isTheChunk, followsUp);
    }

    /**
     * Turns keys into indexes in the chunk. If several records share a key, a statement that does not cover the whole
     * chunk in order is tied to the one that was matched most recently.
     */
    private Map<SqlExecution, int[]> places(Map<SqlExecution, List<String>> keys, Set<SqlExecution> inOrder) {
        Map<SqlExecution, int[]> places = new HashMap<>();
        Map<String, Integer> latest = new HashMap<>(firstPlaces);
        Map<Object, Integer> setsSoFar = new HashMap<>();
        for (SqlExecution execution : executions) {
            List<String> own = keys.get(execution);
            if (own != null) {
                int first = setsSoFar.merge(execution.statement(), own.size(), Integer::sum) - own.size();
                int[] tied = new int[own.size()];
                for (int set = 0; set < tied.length; set++) {
                    tied[set] = inOrder.contains(execution) ? first + set : latest.getOrDefault(own.get(set), 0);
                    latest.put(own.get(set), tied[set]);
                }
                places.put(execution, tied);
            }
        }
        return places;
    }

    /**
     * Whether the ties cover every record. If the writer threw, it is enough that they cover the first records without
     * a gap.
     */
    private boolean namesEveryRecord(Map<SqlExecution, int[]> places, boolean isComplete) {
        boolean[] named = new boolean[records.size()];
        places.values().forEach(tied -> IntStream.of(tied).forEach(place -> named[place] = true));
        boolean hasGap = false;
        for (int place = 0; place < named.length; place++) {
            if (named[place] && hasGap) {
                return false;
            }
            TrackedRecord record = records.get(place);
            hasGap |= !named[place] && !record.isLogged && !record.awaitsWriter();
        }
        return !hasGap || !isComplete;
    }

    private static @Nullable String keyIn(SqlExecution execution, int set, int parameter) {
        Object value = parameter < execution.parameters() ? execution.value(set, parameter) : null;
        return value == null ? null : Text.key(Text.of(value));
    }
}
