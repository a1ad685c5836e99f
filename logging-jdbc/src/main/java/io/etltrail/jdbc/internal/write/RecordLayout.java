package io.etltrail.jdbc.internal.write;

import io.etltrail.Outcome;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.spi.RecordRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a group of rows needs in a record table. Optional columns that are null in all the rows are left
 * out.
 */
final class RecordLayout {
    enum Type {
        SMALLINT,
        INT,
        BIGINT,
        TIME,
        NAME,
        TEXT
    }

    record Column(String name, Type type) {}

    /** Receives the values of a row in column order, without boxing the numbers. */
    interface Fields {
        /** A time comes as milliseconds since 1970. */
        void number(long value) throws SQLException;

        void name(@Nullable String value) throws SQLException;

        void text(@Nullable FreeText value) throws SQLException;

        void nothing() throws SQLException;
    }

    private final boolean isNarrow;
    private final boolean hasGeneration;
    private final boolean hasOrigin;
    private final boolean hasTexts;
    private final List<Column> columns = new ArrayList<>();

    RecordLayout(boolean isNarrow, boolean hasGeneration, List<SlottedRow> rows) {
        this.isNarrow = isNarrow;
        this.hasGeneration = hasGeneration;
        boolean origin = false;
        boolean texts = false;
        for (SlottedRow slotted : rows) {
            RecordRow row = slotted.row();
            origin |= row.origin() != null;
            texts |= row.rejection() != null || !row.attributes().isEmpty() || slotted.ownKind() != null;
        }
        hasOrigin = origin;
        hasTexts = texts;
        Type number = isNarrow ? Type.INT : Type.BIGINT;
        add(Type.INT, "detail_id");
        add(number, "slot", "record_position");
        add(Type.NAME, "record_key");
        if (hasGeneration) {
            add(Type.INT, "generation");
        }
        if (isNarrow) {
            add(Type.SMALLINT, "outcome_code");
            add(Type.BIGINT, "ended_ms");
            add(Type.INT, "elapsed_ms");
        } else {
            add(Type.NAME, "outcome");
            add(Type.TIME, "started_at", "ended_at");
        }
        if (hasOrigin) {
            add(Type.BIGINT, "source_ref");
            add(number, "source_line");
        }
        if (hasTexts) {
            add(Type.NAME, "phase", "record_kind");
            add(Type.TEXT, "error_code", "error_message", "attributes");
        }
    }

    /** Whether the numbers of a success fit the int columns of etl_success_log, the narrow table. */
    static boolean fitsNarrow(long slot, RecordRow row) {
        RecordRow.Origin origin = row.origin();
        long elapsed = Math.abs(row.endedAtMs() - row.startedAtMs());
        return (slot | row.position() | elapsed | (origin == null ? 0 : origin.line())) >>> 31 == 0;
    }

    List<Column> columns() {
        return columns;
    }

    String table() {
        return isNarrow ? "${s}etl_success_log" : "${s}etl_record_log";
    }

    /** The names of the columns, with commas between them. */
    String names() {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }

    void write(SlottedRow slotted, Fields fields) throws SQLException {
        RecordRow row = slotted.row();
        fields.number(slotted.detailId());
        fields.number(slotted.slot());
        fields.number(row.position());
        fields.name(row.key());
        if (hasGeneration) {
            fields.number(slotted.generation());
        }
        if (isNarrow) {
            fields.number(codeOf(row.outcome()));
            fields.number(row.endedAtMs());
            fields.number(row.endedAtMs() - row.startedAtMs());
        } else {
            fields.name(row.outcome().name());
            fields.number(row.startedAtMs());
            fields.number(row.endedAtMs());
        }
        if (hasOrigin) {
            writeOrigin(row.origin(), fields);
        }
        if (hasTexts) {
            RecordRow.Rejection why = row.rejection();
            fields.name(why == null ? null : why.phase().name());
            fields.name(slotted.ownKind());
            fields.text(why == null ? null : FreeText.of(why.code(), Text.CODE_LIMIT));
            fields.text(why == null ? null : FreeText.of(why.message()));
            fields.text(FreeText.of(Json.write(row.attributes())));
        }
    }

    private static void writeOrigin(RecordRow.@Nullable Origin origin, Fields fields) throws SQLException {
        if (origin == null) {
            fields.nothing();
        } else {
            fields.number(NameRefs.of(origin.source()));
        }
        if (origin == null || origin.line() <= 0) {
            fields.nothing();
        } else {
            fields.number(origin.line());
        }
    }

    /**
     * The dialects' fragment successOutcome decodes these numbers. Stored rows depend on them, so they must not change.
     */
    private static int codeOf(Outcome success) {
        return switch (success) {
            case WRITTEN -> 1;
            case INSERTED -> 2;
            case UPDATED -> 3;
            case DELETED -> 4;
            case FILTERED -> 5;
            default -> throw new IllegalArgumentException(success + " is no success.");
        };
    }

    private void add(Type type, String... names) {
        for (String name : names) {
            columns.add(new Column(name, type));
        }
    }
}
