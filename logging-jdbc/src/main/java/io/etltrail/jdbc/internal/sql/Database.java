package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.OwnerOnly;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.policy.Secrets;
import io.etltrail.spi.StoreSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** Where the store is, and how to connect to it. The connections are the log's own, and all have timeouts. */
public final class Database {

    private static final String SQLITE = "jdbc:sqlite:";
    private static final Pattern PLACE_PARAMETER = Pattern.compile(
            "(?i)[;?&](databaseName|database|serverName|instanceName|portNumber|port|currentSchema)=[^;&]*");

    /** All three server drivers would wait for ever on a dead socket. */
    private static final Map<String, Driver> DRIVERS = Map.of(
            "postgresql",
            new Driver(
                    "org.postgresql:postgresql",
                    Map.of(
                            "connectTimeout",
                            "10",
                            "socketTimeout",
                            "60",
                            "reWriteBatchedInserts",
                            "true",
                            "ApplicationName",
                            "etltrail")),
            "mysql",
            new Driver(
                    "com.mysql:mysql-connector-j",
                    Map.of(
                            "connectTimeout",
                            "10000",
                            "socketTimeout",
                            "60000",
                            "rewriteBatchedStatements",
                            "true",
                            "tinyInt1isBit",
                            "false")),
            "mariadb",
            new Driver(
                    "org.mariadb.jdbc:mariadb-java-client",
                    Map.of("connectTimeout", "10000", "socketTimeout", "60000", "tinyInt1isBit", "false")),
            "sqlserver",
            new Driver(
                    "com.microsoft.sqlserver:mssql-jdbc",
                    Map.of("loginTimeout", "10", "socketTimeout", "60000", "applicationName", "etltrail")));

    private record Driver(String artifact, Map<String, String> defaults) {}

    /** What a session may do to the schema and the data. */
    public enum Access {
        /** Makes the store if the schema mode allows it. */
        LOG,
        /** Changes a store that exists. */
        MANAGE,
        READ
    }

    private final StoreSettings settings;
    private final String url;
    private final @Nullable Path file;
    private final Properties properties = new Properties();

    /** Checks the settings without any contact. */
    public Database(StoreSettings settings) {
        this.settings = settings;
        url = settings.url() == null ? SQLITE + embeddedFile() : settings.url();
        checkSchema(settings.schema());
        if (url.startsWith(SQLITE)) {
            file = settings.url() == null ? embeddedFile() : sqliteFile();
            if (settings.schema() != null) {
                throw new EtlTrailException("SQLite has no schemas. Leave out etltrail.jdbc.schema.");
            }
        } else {
            file = null;
            checkServerUrl();
        }
    }

    public static void checkSchema(@Nullable String schema) {
        if (schema != null && !Identifiers.isPlain(schema)) {
            throw new EtlTrailException(
                    "The schema '" + schema + "' must be letters, digits and underscores, and not start with a digit.");
        }
    }

    /** The host, database and schema. The embedded store is named apart from its path, so that a home can be moved. */
    public String destination() {
        if (file != null) {
            return file.equals(embeddedFile()) ? "the embedded store" : SQLITE + file;
        }
        String safe = Secrets.strip(url);
        StringBuilder place = new StringBuilder(safe.split("[;?]", 2)[0]);
        for (Matcher parameter = PLACE_PARAMETER.matcher(safe); parameter.find(); ) {
            place.append(parameter.group());
        }
        return settings.schema() == null ? place.toString() : place + " schema " + settings.schema();
    }

    /** A session on a schema that has been checked. */
    public Session open(Access access) {
        Session session = connect(access);
        try {
            prepare(session, access);
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    public void prepare(Session session, Access access) {
        new Schema(session, destination()).prepare(access, settings.schemaMode());
    }

    public Session connect(Access access) {
        try {
            return Session.on(file == null ? connectToServer() : connectToFile(file, access), settings.schema());
        } catch (SQLException | IOException e) {
            throw new EtlTrailException("Cannot connect to " + destination() + ": " + Redactor.PLAIN.rootCause(e), e);
        }
    }

    /** Does one piece of work at a time, on a connection of its own, and throws if the database fails. */
    public synchronized <T extends @Nullable Object> T call(Access access, Function<Session, T> work) {
        try (Session session = open(access)) {
            return work.apply(session);
        } catch (DataAccessException e) {
            throw new EtlTrailException("The store (" + destination() + ") failed: " + Redactor.PLAIN.rootCause(e), e);
        }
    }

    private Connection connectToServer() throws SQLException {
        return DriverManager.getConnection(url, properties);
    }

    private Connection connectToFile(Path path, Access access) throws SQLException, IOException {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(25_000);
        // A transaction that reads and then writes would fail at once when another process is writing.
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        // The journal is deleted once it is stored here, so a commit must be on the disk.
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        // In KB, and taken only as needed: with scattered keys, each large batch touches all of the index.
        config.setCacheSize(-128_000);
        if (access == Access.LOG) {
            OwnerOnly.createDirectories(path.resolve("..").normalize());
            OwnerOnly.createFile(path);
        } else if (!Files.exists(path)) {
            throw new EtlTrailException(
                    "There is no store at " + path + ". Give --home with the job's home, or --url with its database.");
        }
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        // As a URI, since the driver would take a question mark in a folder's name for the start of its options.
        return config.createConnection(SQLITE + path.toUri());
    }

    private Path embeddedFile() {
        return settings.home().resolve("etltrail.db");
    }

    private Path sqliteFile() {
        String name = url.substring(SQLITE.length()).split("\\?", 2)[0].replaceFirst("^file:(//)?", "");
        if (name.isBlank() || name.startsWith(":") || url.contains("mode=memory")) {
            throw new EtlTrailException("A SQLite URL for the log must name a file, as in jdbc:sqlite:/data/log.db.");
        }
        return Path.of(name).toAbsolutePath().normalize();
    }

    private void checkServerUrl() {
        String shown = Secrets.NONE.mask(url);
        // A wrapping driver, such as jdbc:aws-wrapper:postgresql:, names the real one after its own.
        Matcher known = Pattern.compile("jdbc:(?:[\\w-]+:)*?(postgresql|mysql|mariadb|sqlserver):")
                .matcher(url);
        Driver driver = known.lookingAt() ? DRIVERS.get(known.group(1)) : null;
        if (driver == null) {
            throw new EtlTrailException("The log's URL '" + shown + "' must start with jdbc:sqlserver:,"
                    + " jdbc:postgresql:, jdbc:mariadb:, jdbc:mysql: or jdbc:sqlite:.");
        }
        driver.defaults().forEach((name, value) -> {
            if (!url.toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT) + "=")) {
                properties.setProperty(name, value);
            }
        });
        try {
            DriverManager.getDriver(url).getPropertyInfo(url, new Properties());
        } catch (SQLException | RuntimeException e) {
            throw new EtlTrailException("The log's URL '" + shown + "' is malformed, or its driver ("
                    + driver.artifact() + ") is not on the class path: " + Redactor.PLAIN.rootCause(e));
        }
        if (settings.username() != null) {
            properties.setProperty("user", settings.username());
        }
        if (settings.password() != null) {
            properties.setProperty("password", settings.password());
        }
    }
}
