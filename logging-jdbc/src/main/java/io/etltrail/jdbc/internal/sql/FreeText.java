package io.etltrail.jdbc.internal.sql;

import org.jspecify.annotations.Nullable;

/**
 * Marks a statement's parameter as free text or JSON. A plain string is treated as a key or a name, which
 * {@link Encoding} handles differently.
 *
 * @param limit the width of its column in characters
 */
public record FreeText(String text, int limit) {

    public static @Nullable FreeText of(@Nullable String text) {
        return of(text, Integer.MAX_VALUE);
    }

    public static @Nullable FreeText of(@Nullable String text, int limit) {
        return text == null ? null : new FreeText(text, limit);
    }
}
