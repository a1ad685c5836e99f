package io.etltrail.internal;

import io.etltrail.spi.RecordRow;
import java.util.List;
import java.util.Map;

/**
 * The internal attributes and codes of a record's row. They tell the store whether the row resolves an earlier failure.
 */
public final class RowMarks {
    /** Names the failure that a repair has tried to load again, as its step's detail id and its position. */
    public static final String REPAIR_OF = "etltrail.repair_of";

    /** The code of a record whose statement hit no row. */
    public static final String NO_ROW_CHANGED = "NO_ROW_CHANGED";

    /** The code of a record for which a repair has found nothing to load. */
    public static final String NO_INPUT = "NO_INPUT";

    private static final String COUNTED = "etltrail.counted";
    private static final Map<String, String> ONLY_COUNTED = Map.of(COUNTED, "");

    private RowMarks() {}

    /** Whether the record was written or filtered. A write that changed no row is not a success. */
    public static boolean isSuccess(RecordRow row) {
        RecordRow.Rejection remark = row.rejection();
        return !row.outcome().isFailure() && (remark == null || !remark.code().equals(NO_ROW_CHANGED));
    }

    /**
     * Reduces a success to the row that failures-only mode journals. Only the store gets it, and uses it to resolve
     * earlier failures of the same key without storing it.
     */
    public static RecordRow onlyCounted(RecordRow row, long endedAtMs) {
        return new RecordRow(
                row.position(),
                row.key(),
                row.outcome(),
                null,
                ONLY_COUNTED,
                row.startedAtMs(),
                endedAtMs,
                null,
                row.kind());
    }

    public static boolean isOnlyCounted(RecordRow row) {
        return row.attributes().containsKey(COUNTED);
    }

    /** The rows as failures-only mode gives them to the store. */
    public static List<RecordRow> withSuccessesOnlyCounted(List<RecordRow> rows) {
        return rows.stream()
                .filter(row -> isAlwaysKept(row) || (row.key() != null && isSuccess(row)))
                .map(row -> isAlwaysKept(row) ? row : onlyCounted(row, row.endedAtMs()))
                .toList();
    }

    private static boolean isAlwaysKept(RecordRow row) {
        return row.outcome().isFailure() || row.attributes().containsKey(REPAIR_OF);
    }

    /** How many of the rows are full records, and not {@linkplain #onlyCounted only counted}. */
    public static int countFullRows(List<RecordRow> rows) {
        int full = 0;
        for (RecordRow row : rows) {
            full += isOnlyCounted(row) ? 0 : 1;
        }
        return full;
    }

    public static List<RecordRow> withoutCounted(List<RecordRow> rows) {
        return rows.stream().anyMatch(RowMarks::isOnlyCounted)
                ? rows.stream().filter(row -> !isOnlyCounted(row)).toList()
                : rows;
    }
}
