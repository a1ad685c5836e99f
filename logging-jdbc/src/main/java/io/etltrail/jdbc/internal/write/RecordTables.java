package io.etltrail.jdbc.internal.write;

import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Inserts the row of each record into the table of its generation. */
final class RecordTables {
    /** Below this, a bulk path's extra round trips cost more than it saves. */
    private static final int BULK_FROM = 200;

    /** Each statement is a call into SQLite's native code, so it takes this many rows at once. */
    private static final int SQLITE_GROUP = 25;

    private RecordTables() {}

    /** Inserts the rows through the database's bulk path. On MariaDB and MySQL that is the driver's batch. */
    static void load(Session session, List<SlottedRow> all) {
        byTable(session, all, (layout, rows) -> {
            if (rows.size() < BULK_FROM) {
                insert(session, layout, rows);
            } else if (session.dialect() == Dialect.SQLITE) {
                int inGroups = rows.size() - rows.size() % SQLITE_GROUP;
                // A failure rolls back the whole batch anyway. OR FAIL spares SQLite from copying each page in order to
                // undo a single statement.
                insert(session, "INSERT OR FAIL", layout, rows.subList(0, inGroups), SQLITE_GROUP);
                insert(session, layout, rows.subList(inGroups, rows.size()));
            } else if (session.hasDriver("org.postgresql.PGConnection")) {
                PostgresCopy.copy(session, layout, rows);
            } else if (session.hasDriver("com.microsoft.sqlserver.jdbc.ISQLServerConnection")) {
                SqlServerBulkCopy.copy(session, layout, rows);
            } else {
                insert(session, layout, rows);
            }
        });
    }

    static void insert(Session session, List<SlottedRow> all) {
        byTable(session, all, (layout, rows) -> insert(session, layout, rows));
    }

    private static void byTable(
            Session session, List<SlottedRow> all, BiConsumer<RecordLayout, List<SlottedRow>> load) {
        boolean hasNarrowTable = Generations.haveOwnTable(session.sql());
        all.stream()
                .collect(Collectors.partitioningBy(row -> row.generation() != Generations.FIXED))
                .forEach((hasGeneration, rows) -> {
                    if (!rows.isEmpty()) {
                        load.accept(new RecordLayout(hasGeneration && hasNarrowTable, hasGeneration, rows), rows);
                    }
                });
    }

    private static void insert(Session session, RecordLayout layout, List<SlottedRow> rows) {
        insert(session, "INSERT", layout, rows, 1);
    }

    private static void insert(Session session, String verb, RecordLayout layout, List<SlottedRow> rows, int group) {
        String values = "(" + Sql.marks(layout.columns().size()) + ")";
        session.batch(
                verb + " INTO " + layout.table() + " (" + layout.names() + ") VALUES "
                        + String.join(", ", Collections.nCopies(group, values)),
                IntStream.range(0, rows.size() / group).iterator(),
                (insert, index) -> {
                    Parameters parameters = new Parameters(session, layout.columns(), insert);
                    for (SlottedRow row : rows.subList(index * group, (index + 1) * group)) {
                        layout.write(row, parameters);
                    }
                });
    }

    private static final class Parameters implements RecordLayout.Fields {
        private final Session session;
        private final List<RecordLayout.Column> columns;
        private final PreparedStatement statement;
        private int bound;

        Parameters(Session session, List<RecordLayout.Column> columns, PreparedStatement statement) {
            this.session = session;
            this.columns = columns;
            this.statement = statement;
        }

        @Override
        public void number(long value) throws SQLException {
            boolean isTime = columns.get(bound % columns.size()).type() == RecordLayout.Type.TIME;
            session.bind(statement, ++bound, isTime ? session.times().toDatabase(value) : (Object) value);
        }

        @Override
        public void name(@Nullable String value) throws SQLException {
            session.bind(statement, ++bound, value);
        }

        @Override
        public void text(@Nullable FreeText value) throws SQLException {
            session.bind(statement, ++bound, value);
        }

        @Override
        public void nothing() throws SQLException {
            session.bind(statement, ++bound, null);
        }
    }
}
