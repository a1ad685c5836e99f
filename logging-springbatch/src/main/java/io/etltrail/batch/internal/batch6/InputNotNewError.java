package io.etltrail.batch.internal.batch6;

import io.etltrail.BreachException;

/**
 * Stops the rows of a file that was loaded before from reaching the writer. It is an Error because a fault-tolerant
 * step could skip an exception.
 */
final class InputNotNewError extends Error {

    private static final long serialVersionUID = 1L;

    InputNotNewError(BreachException cause) {
        super(cause.getMessage(), cause);
    }
}
