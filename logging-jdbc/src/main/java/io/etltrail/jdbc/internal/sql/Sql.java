package io.etltrail.jdbc.internal.sql;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Expands SQL templates with the fragments of one dialect, from {@code dialect/*.properties}. Users' text never passes
 * through here.
 */
public final class Sql {

    /** The most values in one IN list. SQL Server allows 2,100 parameters in a statement. */
    public static final int MOST_A_QUERY = 1_000;

    private static final String RESOURCES = "/io/etltrail/jdbc/";

    private final Dialect dialect;
    private final Properties pieces = new Properties();

    /** The schema must be a plain identifier. */
    public Sql(Dialect dialect, @Nullable String schema) {
        this.dialect = dialect;
        load("common");
        dialect.lineage().forEach(this::load);
        pieces.setProperty("schema", schema == null ? "" : schema);
        pieces.setProperty("s", schema == null ? "" : schema + ".");
    }

    /** Returns that many question marks, separated by commas. */
    public static String marks(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    /** Returns the numbers as literals, separated by commas. */
    public static String numbers(List<? extends Number> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }

    /** The values in groups, each of which fits into one IN list. */
    public static <T> List<List<T>> inGroups(List<T> all) {
        return inGroups(all, MOST_A_QUERY);
    }

    public static <T> List<List<T>> inGroups(List<T> all, int size) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }

    public Dialect dialect() {
        return dialect;
    }

    public String expand(String template) {
        StringBuilder sql = new StringBuilder();
        int done = 0;
        for (int start = template.indexOf("${"); start >= 0; start = template.indexOf("${", done)) {
            int end = closingBrace(template, start);
            String[] call = template.substring(start + 2, end).split(":", 2);
            String piece = Objects.requireNonNull(pieces.getProperty(call[0]), call[0]);
            sql.append(template, done, start).append(expand(call.length == 1 ? piece : piece.replace("@1", call[1])));
            done = end + 1;
        }
        return sql.append(template, done, template.length()).toString();
    }

    /**
     * Returns the statements of a script, each of which ends at a line with GO. A script that does not exist has none.
     */
    List<String> script(String name) {
        String text = resource("schema/" + name + ".sql");
        if (text == null) {
            return List.of();
        }
        return Stream.of(text.split("(?m)^GO$"))
                .map(statement -> withRestAsText(expand(statement).strip()))
                .filter(statement -> !statement.isEmpty())
                .toList();
    }

    /** Replaces the marker in {@code EXEC(... <rest as text>)} with the rest of the statement, as a string literal. */
    private static String withRestAsText(String statement) {
        String[] parts = statement.split("<rest as text>\\)", 2);
        return parts.length == 1 ? statement : parts[0] + "N'" + parts[1].replace("'", "''") + "')";
    }

    /** The statements of a script for this dialect alone. */
    List<String> dialectScript(String prefix, String suffix) {
        List<String> statements = new ArrayList<>();
        dialect.lineage().forEach(id -> statements.addAll(script(prefix + id + suffix)));
        return statements;
    }

    private void load(String name) {
        try {
            pieces.load(new StringReader(Objects.requireNonNull(resource("dialect/" + name + ".properties"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int closingBrace(String template, int start) {
        int depth = 0;
        for (int i = start; ; i++) {
            char c = template.charAt(i);
            if (c == '{') {
                depth++;
            } else if (c == '}' && --depth == 0) {
                return i;
            }
        }
    }

    private static @Nullable String resource(String path) {
        try (InputStream in = Sql.class.getResourceAsStream(RESOURCES + path)) {
            return in == null ? null : new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
