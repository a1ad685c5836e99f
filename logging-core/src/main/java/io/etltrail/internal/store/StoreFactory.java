package io.etltrail.internal.store;

import io.etltrail.spi.StoreSettings;

/** Makes the store. Found through {@link java.util.ServiceLoader}; {@code logging-jdbc} has the one implementation. */
public interface StoreFactory {

    /**
     * Checks the settings without contacting the database.
     *
     * @throws io.etltrail.EtlTrailException if they are wrong
     */
    Store create(StoreSettings settings);
}
