package io.etltrail.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one step's statements did to one table. The rows are those of committed transactions, and a number that the
 * database did not give is null.
 *
 * @param rowsWritten all changed rows, including those not known to be inserted, updated or deleted
 * @param statements how many it executed, where a batch counts once
 * @param elapsedMs the time in those statements
 * @param locations empty unless a log {@linkplain LogProvider#takesTableLocations asks for them}. Tables of the same
 *     name on several servers are counted together, and each adds a location.
 */
public record TableUse(
        String database,
        String table,
        @Nullable Long rowsInserted,
        @Nullable Long rowsUpdated,
        @Nullable Long rowsDeleted,
        @Nullable Long rowsWritten,
        boolean wasRead,
        long statements,
        long elapsedMs,
        List<TableLocation> locations) {

    /** A table with no locations. */
    public TableUse(
            String database,
            String table,
            @Nullable Long rowsInserted,
            @Nullable Long rowsUpdated,
            @Nullable Long rowsDeleted,
            @Nullable Long rowsWritten,
            boolean wasRead,
            long statements,
            long elapsedMs) {
        this(
                database,
                table,
                rowsInserted,
                rowsUpdated,
                rowsDeleted,
                rowsWritten,
                wasRead,
                statements,
                elapsedMs,
                List.of());
    }
}
