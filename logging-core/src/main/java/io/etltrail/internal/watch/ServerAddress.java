package io.etltrail.internal.watch;

import io.etltrail.internal.SqliteUrl;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Extracts the server from a JDBC URL. It takes only text that has the form of host names or a file's path, so that no
 * password is included.
 */
final class ServerAddress {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?:\\\\[\\w$]+)?(?::\\d+)?";
    private static final String HOSTS = "(" + HOST + "(?:," + HOST + ")*)";
    private static final Pattern PRODUCT = Pattern.compile("jdbc:(?:jtds:)?(\\w+)(.*)", Pattern.DOTALL);
    private static final Pattern NETWORK = Pattern.compile("[\\w:+]*://(?:[^/;?]*@)?" + HOSTS + "(?:[/;?].*)?");

    /**
     * Oracle allows a password before the server or in the query. A URL with an at sign after a question mark is
     * ambiguous, and does not match.
     */
    private static final Pattern ORACLE = Pattern.compile(":\\w+:[^?]*@(?:\\w*:?//)?" + HOSTS + "(?:[/:?][^@]*)?");

    private static final Pattern H2 = Pattern.compile(":(?:file:)?([^;?]*).*");

    private ServerAddress() {}

    /** Returns an address such as "postgresql://db:5432", or only the subprotocol if the URL has an unknown form. */
    static String of(String url) {
        if (url.startsWith(SqliteUrl.SCHEME)) {
            return "sqlite:" + absolute(SqliteUrl.fileIn(url));
        }
        Matcher parts = PRODUCT.matcher(url);
        if (!parts.matches()) {
            return "jdbc";
        }
        String product = parts.group(1).toLowerCase(Locale.ROOT);
        Matcher server = (product.equals("oracle") ? ORACLE : NETWORK).matcher(parts.group(2));
        if (server.matches()) {
            return product + "://" + server.group(1).toLowerCase(Locale.ROOT);
        }
        Matcher file = H2.matcher(parts.group(2));
        return product.equals("h2") && file.matches() ? "h2:" + absolute(file.group(1)) : product;
    }

    private static String absolute(String file) {
        try {
            return file.matches("|:memory:|mem:.*|~.*")
                    ? file
                    : Path.of(file).toAbsolutePath().normalize().toString();
        } catch (InvalidPathException notAFile) {
            return file;
        }
    }
}
