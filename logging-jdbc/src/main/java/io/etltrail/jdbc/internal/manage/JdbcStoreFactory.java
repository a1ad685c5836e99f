package io.etltrail.jdbc.internal.manage;

import io.etltrail.internal.store.Store;
import io.etltrail.internal.store.StoreFactory;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.spi.StoreSettings;

/** The service through which the core creates the store. */
public final class JdbcStoreFactory implements StoreFactory {

    @Override
    public Store create(StoreSettings settings) {
        return new JdbcStore(new Database(settings));
    }
}
