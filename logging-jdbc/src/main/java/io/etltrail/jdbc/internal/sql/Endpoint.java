package io.etltrail.jdbc.internal.sql;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** A SQLite file or a database on a server. */
sealed interface Endpoint permits SqliteFile, Server {

    /** Without credentials. */
    String name();

    Connection connect(Database.Access access) throws SQLException, IOException;
}
