package io.etltrail.batch.internal.batch6;

import io.etltrail.Breach;
import io.etltrail.BreachException;
import io.etltrail.integration.TrackedScope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.springframework.batch.core.BatchStatus;

/**
 * Marks a Batch execution as failed when an expectation is breached, and stores the breach in the execution's context.
 * A restart inherits that context, so it knows of the breach even if it has nothing left to read and the store is down.
 */
final class BatchExpectations {

    /**
     * The prefix of the context's keys, which are numbered from 0. The values are strings, because every context
     * serializer supports those.
     */
    private static final String KEY = "etltrail.breach.";

    private static final String SEPARATOR = "\u001f";

    private BatchExpectations() {}

    static void inherit(BatchExecution execution, TrackedScope scope) {
        for (String key : keysIn(execution)) {
            String[] parts = execution.context().getString(key).split(SEPARATOR, 4);
            scope.inherit(new Breach(parts[0].isEmpty() ? null : parts[0], parts[1], parts[2], parts[3]));
        }
    }

    /**
     * Checks the expectations, and fails a completed execution that breaches one. Call it before Batch saves the
     * execution's end. Returns whether the context has changed.
     *
     * @param settle logs the outstanding counts, so that the check sees them all
     */
    static boolean enforce(BatchExecution execution, TrackedScope scope, Runnable settle) {
        if (!scope.hasExpectations()) {
            return false;
        }
        if (execution.batchStatus() == BatchStatus.COMPLETED) {
            settle.run();
            try {
                scope.requireExpectations();
                return keep(execution, List.of());
            } catch (BreachException breach) {
                execution.fail(breach);
            }
        }
        return !scope.breaches().isEmpty() && keep(execution, scope.breaches());
    }

    /**
     * Replaces the breaches in the context, keeping the first for each step and expectation. Returns whether the
     * context has changed.
     */
    private static boolean keep(BatchExecution execution, List<Breach> breaches) {
        List<String> earlier = keysIn(execution);
        earlier.forEach(execution.context()::remove);
        Map<String, Breach> firsts = new LinkedHashMap<>();
        breaches.forEach(breach -> firsts.putIfAbsent(breach.step() + SEPARATOR + breach.expectation(), breach));
        int number = 0;
        for (Breach breach : firsts.values()) {
            String step = Objects.requireNonNullElse(breach.step(), "");
            execution
                    .context()
                    .put(
                            KEY + number++,
                            String.join(SEPARATOR, step, breach.expectation(), breach.expected(), breach.actual()));
        }
        return !earlier.isEmpty() || !breaches.isEmpty();
    }

    private static List<String> keysIn(BatchExecution execution) {
        return IntStream.iterate(0, number -> execution.context().containsKey(KEY + number), number -> number + 1)
                .mapToObj(number -> KEY + number)
                .toList();
    }
}
