package io.etltrail.query.internal.format;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table, in a terminal or on a page.
 *
 * @param optional whether the column is hidden when all its cells are empty, zero or unknown
 */
public record Column<T>(String title, boolean right, boolean optional, Function<T, @Nullable String> cell) {

    public static <T> Column<T> left(String title, Function<T, @Nullable String> cell) {
        return new Column<>(title, false, false, cell);
    }

    public static <T> Column<T> right(String title, Function<T, @Nullable String> cell) {
        return new Column<>(title, true, false, cell);
    }

    public Column<T> ifAny() {
        return new Column<>(title, right, true, cell);
    }

    public String textOf(T row) {
        return Objects.requireNonNullElse(cell.apply(row), "");
    }

    public boolean isShownFor(List<T> rows) {
        return !optional || rows.stream().anyMatch(row -> !textOf(row).matches("[-0]?"));
    }
}
