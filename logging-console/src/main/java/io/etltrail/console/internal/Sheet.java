package io.etltrail.console.internal;

import io.etltrail.query.internal.format.Column;
import io.etltrail.query.internal.format.Display;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table with the same columns as the command line prints. A long one scrolls, and a very long one is truncated. */
record Sheet(String id, String heading, List<Column<?>> columns, List<Line> lines, boolean hasBars, boolean isCut) {
    static final int MOST_LINES = 300;

    record Cell(String label, String text, boolean right, boolean first) {

        /** On a narrow screen, a blank cell is hidden. */
        boolean isBlank() {
            return text.isEmpty() || text.equals(Display.UNKNOWN);
        }
    }

    /** A part of a bar, whose name is also its CSS class. */
    record Segment(String name, String x, String width) {}

    record Line(List<Cell> cells, List<Segment> segments) {}

    /** Null if there are no rows. */
    static <T> @Nullable Sheet of(String id, String heading, List<Column<T>> columns, List<T> rows) {
        return of(id, heading, columns, rows, row -> List.of());
    }

    static <T> @Nullable Sheet of(
            String id, String heading, List<Column<T>> columns, List<T> rows, Function<T, List<Segment>> bar) {
        List<Column<T>> shown =
                columns.stream().filter(column -> column.isShownFor(rows)).toList();
        List<Line> lines = rows.stream()
                .limit(MOST_LINES)
                .map(row -> new Line(
                        shown.stream()
                                .map(column -> new Cell(
                                        column.title(),
                                        column.textOf(row),
                                        column.right(),
                                        column.equals(shown.get(0))))
                                .toList(),
                        bar.apply(row)))
                .toList();
        boolean hasBars = lines.stream().anyMatch(line -> !line.segments().isEmpty());
        return rows.isEmpty()
                ? null
                : new Sheet(id, heading, List.copyOf(shown), lines, hasBars, rows.size() > MOST_LINES);
    }
}
