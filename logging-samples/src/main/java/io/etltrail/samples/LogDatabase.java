package io.etltrail.samples;

import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Gives the samples without Spring Boot the variables that Boot binds by itself. */
public final class LogDatabase {

    private static final String URL = System.getenv().getOrDefault("ETLTRAIL_JDBC_URL", "");
    private static final String USERNAME = System.getenv("ETLTRAIL_JDBC_USERNAME");
    private static final String PASSWORD = System.getenv("ETLTRAIL_JDBC_PASSWORD");

    private LogDatabase() {}

    public static EtlTrailBuilder builder() {
        return URL.isBlank() ? EtlTrail.builder() : EtlTrail.builder().jdbc(URL, USERNAME, PASSWORD);
    }

    /** A connection of the job's own to the database that holds the log. */
    public static Connection connect() throws SQLException {
        if (!URL.isBlank()) {
            return DriverManager.getConnection(URL, USERNAME, PASSWORD);
        }
        Path store = Path.of(System.getenv().getOrDefault("ETLTRAIL_HOME", ".etltrail"), "etltrail.db");
        return DriverManager.getConnection("jdbc:sqlite:" + store + "?busy_timeout=20000");
    }
}
