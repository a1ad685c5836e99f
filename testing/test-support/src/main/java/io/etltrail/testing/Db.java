package io.etltrail.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A database that a test has to itself, and plain SQL on it as a user would write it. */
public record Db(Product product, String url, String user, String password) {

    public static Db sqlite(Path file) {
        return new Db(Product.SQLITE, "jdbc:sqlite:" + file + "?busy_timeout=20000", "", "");
    }

    /** The embedded store of a home. */
    public static Db embedded(Path home) {
        return sqlite(home.resolve("etltrail.db"));
    }

    /** The table that new successes go into. */
    public String successTable() {
        return product == Product.MARIADB || product == Product.MYSQL ? "etl_record_log" : "etl_success_log";
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, user, password);
    }

    public void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each row as its values with a bar between them. */
    public List<String> rows(String query) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (results.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                    row.add(results.getString(i));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(query, e);
        }
    }

    public String row(String query) {
        List<String> rows = rows(query);
        if (rows.size() != 1) {
            throw new IllegalStateException(query + " gave " + rows);
        }
        return rows.get(0);
    }

    public long number(String query) {
        return Long.parseLong(row(query));
    }
}
