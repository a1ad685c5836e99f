package io.etltrail.internal.template;

import io.etltrail.internal.Text;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes a JDBC URL of the server and the database in an OLE DB or ADO.NET connection string, and of nothing else in it.
 */
final class SqlServerUrl {

    /** A quoted value, such as a password, may hold what looks like further pairs. */
    private static final Pattern PAIR =
            Pattern.compile("\\G[;\\s]*+([^=;]++)=\\s*+(?:((?:\"[^\"]*+\")++|(?:'[^']*+')++)|([^;]*+))");

    private SqlServerUrl() {}

    static Optional<String> of(String connectionString) {
        String server = "";
        String database = "";
        for (Matcher pair = PAIR.matcher(Text.start(connectionString, Text.VALUE_LIMIT)); pair.find(); ) {
            String quoted = pair.group(2);
            String value = quoted == null ? pair.group(3).strip() : quoted.substring(1, quoted.length() - 1);
            switch (pair.group(1).strip().toLowerCase(Locale.ROOT)) {
                case "data source", "server", "address" -> server = value;
                case "initial catalog", "database" -> database = value;
                default -> {}
            }
        }
        String host = server.replaceFirst("(?i)^tcp:", "")
                .replaceFirst("(?i)^(\\.|\\(local\\))(?=$|[\\\\,])", "localhost")
                .replaceFirst(",\\s*", ":");
        if (!host.matches("[\\w.-]+(\\\\[\\w$]+)?(:\\d+)?")) {
            return Optional.empty();
        }
        String name = database.matches("[\\w.-]*") ? database : "{" + database.replace("}", "}}") + "}";
        return Optional.of("jdbc:sqlserver://" + host + (name.isEmpty() ? "" : ";databaseName=" + name));
    }
}
