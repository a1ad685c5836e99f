package io.etltrail.console.internal;

import io.etltrail.query.NotFoundException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The query parameters of an address. An empty parameter counts as absent. */
final class QueryString {
    private final Map<String, List<String>> values;
    private final Set<String> asked = new TreeSet<>();

    private QueryString(Map<String, List<String>> values) {
        this.values = values;
    }

    static QueryString parse(@Nullable String raw) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String pair : raw == null ? new String[0] : raw.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                values.computeIfAbsent(decode(parts[0]), name -> new ArrayList<>())
                        .add(decode(parts[1]));
            }
        }
        return new QueryString(values);
    }

    private static String decode(String value) {
        try {
            return URLDecoder.decode(value, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new NotFoundException("The address has a % that no two hexadecimal digits follow.");
        }
    }

    /** A relative address, from names and values in turn. A null value is left out. */
    static String link(String page, @Nullable Object... namesAndValues) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < namesAndValues.length; i += 2) {
            Object value = namesAndValues[i + 1];
            if (value != null) {
                query.add(namesAndValues[i] + "=" + URLEncoder.encode(value.toString(), StandardCharsets.UTF_8));
            }
        }
        return page + query;
    }

    @Nullable
    String get(String name) {
        List<String> given = all(name);
        if (given.size() > 1) {
            throw new BadAddressException("The address has more than one '" + name + "'.");
        }
        return given.isEmpty() ? null : given.get(0);
    }

    /** For a parameter that may be repeated. */
    List<String> all(String name) {
        asked.add(name);
        return values.getOrDefault(name, List.of());
    }

    /**
     * Throws for a parameter that the page never read. Silently ignoring a misspelt filter would show unfiltered
     * results as if they were filtered.
     */
    void refuseUnknown() {
        for (String name : values.keySet()) {
            if (!asked.contains(name)) {
                throw new BadAddressException("This page takes no '" + name + "'."
                        + (asked.isEmpty() ? "" : " It takes " + String.join(", ", asked) + "."));
            }
        }
    }

    String require(String name) {
        String value = get(name);
        if (value == null) {
            throw new NotFoundException("The address lacks its '" + name + "'. Was the link cut short?");
        }
        return value;
    }
}
