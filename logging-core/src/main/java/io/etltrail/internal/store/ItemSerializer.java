package io.etltrail.internal.store;

import io.etltrail.spi.RecordInput;

/**
 * Copies an item as JSON. Found through {@link java.util.ServiceLoader}; {@code logging-jdbc} has the one
 * implementation.
 */
public interface ItemSerializer {

    /** It leaves the item as it is. For one that it cannot copy, it returns the reason or throws. */
    RecordInput copyOf(Object item);
}
