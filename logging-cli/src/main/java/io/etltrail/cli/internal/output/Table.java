package io.etltrail.cli.internal.output;

import io.etltrail.query.internal.format.Column;
import io.etltrail.query.internal.format.Display;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Aligned columns. */
public final class Table {

    private Table() {}

    public static <T> void print(PrintWriter out, List<Column<T>> columns, List<T> rows) {
        if (rows.isEmpty()) {
            return;
        }
        List<StringBuilder> lines = new ArrayList<>();
        for (int i = 0; i <= rows.size(); i++) {
            lines.add(new StringBuilder());
        }
        for (Column<T> column : columns) {
            if (column.isShownFor(rows)) {
                List<String> cells = new ArrayList<>(List.of(column.title().toUpperCase(Locale.ROOT)));
                rows.forEach(row -> cells.add(Display.safe(column.textOf(row))));
                append(lines, cells, column.right());
            }
        }
        lines.forEach(line -> out.println(line.toString().stripTrailing()));
    }

    private static void append(List<StringBuilder> lines, List<String> cells, boolean right) {
        int width = cells.stream().mapToInt(Display::width).max().orElseThrow();
        for (int i = 0; i < cells.size(); i++) {
            String padding = " ".repeat(width - Display.width(cells.get(i)));
            lines.get(i)
                    .append(right ? padding + cells.get(i) : cells.get(i) + padding)
                    .append("  ");
        }
    }
}
