package io.etltrail.internal.watch;

import io.etltrail.internal.SqliteUrl;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The part of a JDBC URL that names the server. Only what has the form of hosts or a file is taken, so no secret is. */
final class ServerAddress {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?:\\\\[\\w$]+)?(?::\\d+)?";
    private static final String HOSTS = "(" + HOST + "(?:," + HOST + ")*)";
    private static final Pattern PRODUCT = Pattern.compile("jdbc:(?:jtds:)?(\\w+)(.*)", Pattern.DOTALL);
    private static final Pattern NETWORK = Pattern.compile("[\\w:+]*://(?:[^/;?]*@)?" + HOSTS + "(?:[/;?].*)?");

    /** A password may stand before the server or in the query. If an at sign follows a question mark, it fits neither. */
    private static final Pattern ORACLE = Pattern.compile(":\\w+:[^?]*@(?:\\w*:?//)?" + HOSTS + "(?:[/:?][^@]*)?");

    private static final Pattern H2 = Pattern.compile(":(?:file:)?([^;?]*).*");

    private ServerAddress() {}

    /** The subprotocol alone for a URL of an unknown form. */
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
