package io.etltrail.jdbc.internal.sql;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** A SQLite file or a database on a server. */
sealed interface Endpoint permits SqliteFile, ServerEndpoint, DataSourceEndpoint {

    /** Without credentials. */
    String name();

    Connection connect(Database.Access access) throws SQLException, IOException;

    /** Whether a connection may live on after it is closed, as in a pool. */
    default boolean lendsConnections() {
        return false;
    }

    /** Tells whether a standing connection is open. A file is watched for as long as it is. */
    default void watch(boolean connected) {}

    /** How often a watched file was found deleted or replaced. A server reports that by an error. */
    default int timesReplaced() {
        return 0;
    }
}
