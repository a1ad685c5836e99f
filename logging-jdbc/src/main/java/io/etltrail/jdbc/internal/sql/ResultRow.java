package io.etltrail.jdbc.internal.sql;

import io.etltrail.Count;
import io.etltrail.Counts;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The current row of a query. */
public final class ResultRow {

    private final ResultSet results;
    private final Times times;

    ResultRow(ResultSet results, Times times) {
        this.results = results;
        this.times = times;
    }

    public @Nullable String optionalText(String column) {
        String stored = read(() -> results.getString(column));
        return stored == null ? null : Encoding.original(stored);
    }

    public String text(String column) {
        return Objects.requireNonNull(optionalText(column), column);
    }

    public @Nullable Long optionalNumber(String column) {
        return read(() -> {
            long value = results.getLong(column);
            return results.wasNull() ? null : value;
        });
    }

    public long number(String column) {
        return Objects.requireNonNull(optionalNumber(column), column);
    }

    public int integer(String column) {
        return Math.toIntExact(number(column));
    }

    public boolean flag(String column) {
        return number(column) != 0;
    }

    public @Nullable Instant optionalTime(String column) {
        return read(() -> times.read(results, column));
    }

    public Instant time(String column) {
        return Objects.requireNonNull(optionalTime(column), column);
    }

    /** The parameters or attributes in a column of JSON. */
    public Map<String, String> namedValues(String column) {
        return Collections.unmodifiableMap(Json.read(optionalText(column)));
    }

    public byte @Nullable [] bytes(String column) {
        return read(() -> results.getBytes(column));
    }

    /** The text in a binary column that contains UTF-8. */
    public String utf8(String column) {
        return new String(Objects.requireNonNullElse(bytes(column), new byte[0]), StandardCharsets.UTF_8);
    }

    /** The row counts, and for a step also its skips and transactions. */
    public Counts counts(boolean ofStep) {
        Counts counts = Counts.UNKNOWN;
        for (Count count : Count.values()) {
            Long value = ofStep || count.isRows() ? optionalNumber(count.column()) : null;
            // A procedure may have stored -1 for "not known".
            counts = value == null || value < 0 ? counts : counts.plus(count, value);
        }
        return counts;
    }

    @Nullable
    Long firstNumber() {
        return read(() -> {
            long value = results.getLong(1);
            return results.wasNull() ? null : value;
        });
    }

    public @Nullable String firstText() {
        return read(() -> results.getString(1));
    }

    private static <T> @Nullable T read(Getter<T> getter) {
        try {
            return getter.get();
        } catch (SQLException e) {
            throw Session.failure(e);
        }
    }

    private interface Getter<T> {
        @Nullable
        T get() throws SQLException;
    }
}
