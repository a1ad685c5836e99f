package io.etltrail.jdbc.internal.write;

import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.Entry;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All the entries that are set aside, of every log and journal. */
public final class RefusedEntries {
    private RefusedEntries() {}

    public static void forEach(Session session, Consumer<Entry> action) {
        walk(session, (table, row) -> action.accept(row.entry()));
    }

    /** Replaces each entry with the function's result, or deletes it if that is null. */
    public static void rewrite(Session session, Function<Entry, @Nullable Entry> change) {
        walk(session, (table, row) -> {
            Entry left = change.apply(row.entry());
            if (left == null) {
                table.delete(session, List.of(row));
                table.recount(session, List.of(row.entry()));
            } else if (!left.equals(row.entry())) {
                table.replace(session, row, left);
            }
        });
    }

    private static void walk(Session session, BiConsumer<RefusedTable, RefusedTable.SetAside> action) {
        for (RefusedTable table : session.list(
                "SELECT DISTINCT log_name, journal_id FROM ${s}etl_refused",
                row -> new RefusedTable(row.text("log_name"), UUID.fromString(row.text("journal_id"))))) {
            List<RefusedTable.SetAside> page = table.page(session, 0);
            while (!page.isEmpty()) {
                page.forEach(row -> action.accept(table, row));
                page = table.page(session, page.get(page.size() - 1).lastId());
            }
        }
    }
}
