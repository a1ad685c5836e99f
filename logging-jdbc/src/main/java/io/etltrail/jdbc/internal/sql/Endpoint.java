package io.etltrail.jdbc.internal.sql;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** A SQLite file or a database on a server. */
sealed interface Endpoint permits SqliteFile, ServerEndpoint, DataSourceEndpoint {

    /** The address, without credentials. */
    String name();

    Connection connect(Database.Access access) throws SQLException, IOException;

    /** Whether a connection may live on after it is closed, as in a pool. */
    default boolean lendsConnections() {
        return false;
    }

    /**
     * Reports that the log's standing connection was opened or closed. While it is open, a file is watched for
     * replacement.
     */
    default void watch(boolean connected) {}

    /** How often a watched file was found deleted or replaced. A server reports that by an error. */
    default int timesReplaced() {
        return 0;
    }
}
