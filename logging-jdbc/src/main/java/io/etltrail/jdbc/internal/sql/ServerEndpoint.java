package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.policy.Secrets;
import io.etltrail.spi.StoreSettings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A database on a server, whose URL has been checked against its driver. */
final class ServerEndpoint implements Endpoint {

    private static final Pattern PLACE_PARAMETER = Pattern.compile(
            "(?i)[;?&](databaseName|database|serverName|instanceName|portNumber|port|currentSchema)=[^;&]*");

    /** The default properties of each driver. Without timeouts, all of them would wait for ever on a dead socket. */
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
                            // Behind a pooler, a named statement would stay on a connection that other clients use
                            // next.
                            "prepareThreshold",
                            "0",
                            // This sends the application name with the login, and not in a SET after it.
                            "assumeMinServerVersion",
                            "12",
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
                    // No loginTimeout: one below the driver's 30 s would keep it from retrying during a failover.
                    Map.of(
                            "connectRetryCount",
                            "6",
                            "connectRetryInterval",
                            "5",
                            "socketTimeout",
                            "60000",
                            "applicationName",
                            "etltrail")));

    private record Driver(String artifact, Map<String, String> defaults) {}

    private final String url;
    private final Properties properties = new Properties();

    ServerEndpoint(String url, StoreSettings settings) {
        this.url = url;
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
                    + driver.artifact() + ") is not on the class path, or for the command line in the folder"
                    + " that ETLTRAIL_LIB names: " + Redactor.PLAIN.rootCause(e));
        }
        if (settings.username() != null) {
            properties.setProperty("user", settings.username());
        }
        if (settings.password() != null) {
            properties.setProperty("password", settings.password());
        }
    }

    @Override
    public String name() {
        String safe = Secrets.strip(url);
        StringBuilder place = new StringBuilder(safe.split("[;?]", 2)[0]);
        for (Matcher parameter = PLACE_PARAMETER.matcher(safe); parameter.find(); ) {
            place.append(parameter.group());
        }
        return place.toString();
    }

    @Override
    public Connection connect(Database.Access access) throws SQLException {
        return DriverManager.getConnection(url, properties);
    }
}
