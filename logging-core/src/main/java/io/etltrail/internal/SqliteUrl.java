package io.etltrail.internal;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;

/** Reads a JDBC URL of SQLite, which has either a plain path or a {@code file:} URI. */
public final class SqliteUrl {

    public static final String SCHEME = "jdbc:sqlite:";

    private SqliteUrl() {}

    /** The path of its file, or a name such as {@code :memory:}. */
    public static String fileIn(String url) {
        return fileIn(url, Jvm.IS_ON_WINDOWS);
    }

    static String fileIn(String url, boolean hasDriveLetters) {
        String name = url.substring(SCHEME.length()).split("\\?", 2)[0];
        if (!name.startsWith("file:")) {
            return name;
        }
        String path = unescape(name.replaceFirst("^file:(//(localhost(?=/))?)?", ""));
        return hasDriveLetters ? path.replaceFirst("^/(?=[a-zA-Z]:)", "") : path;
    }

    /** Unlike URLDecoder, SQLite keeps a plus, and a percent sign that starts no escape. */
    private static String unescape(String path) {
        String escaped = path.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
        return URLDecoder.decode(escaped, StandardCharsets.UTF_8);
    }
}
