package io.etltrail.jdbc.internal.write;

import io.etltrail.jdbc.internal.sql.Encoding;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Partitions;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Record rows through COPY, in PostgreSQL's binary format. */
final class PostgresCopy implements RecordLayout.Fields {
    private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);

    /** A timestamp is microseconds since the start of the year 2000. */
    private static final long EPOCH_MS = 946_684_800_000L;

    /** Enough for the fields of a row that have a fixed size. */
    private static final int ROOM = 128;

    /** Sorted rows lie scattered in memory, and a tight loop over their keys lets the processor fetch many at a time. */
    private static final int ROWS_AT_ONCE = 256;

    private final CopyIn copy;
    private final Encoding encoding;
    private final RecordLayout.Type[] types;
    private final ByteBuffer buffer = ByteBuffer.allocate(64 * 1024);
    private int column;

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping that loop.
    private int prefetched;

    private PostgresCopy(CopyIn copy, Encoding encoding, RecordLayout layout) {
        this.copy = copy;
        this.encoding = encoding;
        types = layout.columns().stream().map(RecordLayout.Column::type).toArray(RecordLayout.Type[]::new);
    }

    static void copy(Session session, RecordLayout layout, List<SlottedRow> rows) {
        int generation = rows.get(0).generation(); // The successes of a batch all have the same.
        String table = generation == Generations.FIXED ? layout.table() : new Partitions(session).tableFor(generation);
        String statement = session.expand("COPY " + table + " (" + layout.names() + ") FROM STDIN (FORMAT binary)");
        Encoding encoding = session.encoding();
        session.withConnection(connection -> new PostgresCopy(
                        connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement), encoding, layout)
                .send(layout, rows));
    }

    private long send(RecordLayout layout, List<SlottedRow> rows) throws SQLException {
        buffer.put(SIGNATURE).putInt(0).putInt(0);
        for (List<SlottedRow> some : Sql.inGroups(rows, ROWS_AT_ONCE)) {
            for (SlottedRow slotted : some) {
                String key = slotted.row().key();
                prefetched += key == null ? 0 : key.length();
            }
            for (SlottedRow row : some) {
                buffer.putShort((short) types.length);
                column = 0;
                layout.write(row, this);
            }
        }
        buffer.putShort((short) -1);
        flush();
        return copy.endCopy();
    }

    @Override
    public void number(long value) {
        switch (types[column++]) {
            case SMALLINT -> buffer.putInt(Short.BYTES).putShort((short) value);
            case INT -> buffer.putInt(Integer.BYTES).putInt((int) value);
            case TIME -> buffer.putInt(Long.BYTES).putLong((value - EPOCH_MS) * 1_000);
            default -> buffer.putInt(Long.BYTES).putLong(value);
        }
    }

    @Override
    public void name(@Nullable String value) throws SQLException {
        characters(value == null ? null : encoding.name(value));
    }

    @Override
    public void text(@Nullable FreeText value) throws SQLException {
        characters(value == null ? null : encoding.text(value));
    }

    @Override
    public void nothing() {
        column++;
        buffer.putInt(-1);
    }

    /** Leaves room for the fixed fields that follow. */
    private void characters(@Nullable String value) throws SQLException {
        if (value == null) {
            nothing();
        } else {
            column++;
            byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
            buffer.putInt(bytes.length);
            if (bytes.length <= buffer.remaining()) {
                buffer.put(bytes);
            } else {
                flush();
                copy.writeToCopy(bytes, 0, bytes.length);
            }
        }
        if (buffer.remaining() < ROOM) {
            flush();
        }
    }

    private void flush() throws SQLException {
        copy.writeToCopy(buffer.array(), 0, buffer.position());
        buffer.clear();
    }
}
