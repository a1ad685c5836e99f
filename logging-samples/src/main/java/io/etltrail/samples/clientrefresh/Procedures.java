package io.etltrail.samples.clientrefresh;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The sample's tables and procedures on each database. */
final class Procedures {

    private final Connection connection;
    private final String dialect;

    Procedures(Connection connection) throws SQLException {
        this.connection = connection;
        dialect = switch (connection.getMetaData().getDatabaseProductName()) {
            case "SQLite" -> "sqlite";
            case "PostgreSQL" -> "postgresql";
            case "Microsoft SQL Server" -> "sqlserver";
            default -> "mysql";
        };
    }

    /** Puts yesterday's clients back, so that every run has something to do. */
    void install() throws IOException, SQLException {
        execute(script("tables"));
        if (!dialect.equals("sqlite")) {
            execute(script(dialect));
        }
    }

    void call(String procedure, int masterId) throws IOException, SQLException {
        if (dialect.equals("sqlite")) {
            execute(script("sqlite/" + procedure).replace(":master_id", String.valueOf(masterId)));
            return;
        }
        String sql = dialect.equals("sqlserver") ? "EXEC " + procedure + " ?" : "CALL " + procedure + "(?)";
        try (PreparedStatement call = connection.prepareStatement(sql)) {
            call.setInt(1, masterId);
            call.execute();
        }
        throwLoggedError(masterId);
    }

    /** The procedures log an error and return, since on PostgreSQL throwing would undo the detail row too. */
    private void throwLoggedError(int masterId) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(
                "SELECT error_description FROM ProcessLogDetail WHERE process_log_master_id = ? AND success = 0")) {
            query.setInt(1, masterId);
            try (ResultSet failed = query.executeQuery()) {
                if (failed.next()) {
                    throw new SQLException(failed.getString(1));
                }
            }
        }
    }

    private void execute(String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : script.split("\\RGO\\R", -1)) {
                statement.execute(sql);
            }
        }
    }

    private static String script(String name) throws IOException {
        try (InputStream file = Procedures.class.getResourceAsStream("/client-refresh/" + name + ".sql")) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
