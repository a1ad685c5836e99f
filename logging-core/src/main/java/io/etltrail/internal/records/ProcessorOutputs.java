package io.etltrail.internal.records;

import java.util.Collection;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Unwraps a processor's output. An asynchronous processor returns futures, and one that splits items returns lists. */
final class ProcessorOutputs {
    private ProcessorOutputs() {}

    /** Returns the result of a future that has succeeded, and any other output unchanged. */
    static @Nullable Object valueOf(Object output) {
        return output instanceof Future<?> future ? outcomeOf(future).value() : output;
    }

    /** Whether the value is an empty collection, which leaves the writer nothing to write. */
    static boolean isEmpty(Object value) {
        return value instanceof Collection<?> many && many.isEmpty();
    }

    /** Returns the exception of a future that has failed, or else null. */
    static @Nullable Throwable failureOf(Object output) {
        return output instanceof Future<?> future ? outcomeOf(future).failure() : null;
    }

    private record Result(@Nullable Object value, @Nullable Throwable failure) {}

    private static Result outcomeOf(Future<?> future) {
        try {
            return new Result(future.isDone() && !future.isCancelled() ? future.get() : future, null);
        } catch (ExecutionException e) {
            return new Result(future, e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Result(future, null);
        }
    }
}
