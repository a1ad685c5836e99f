package io.etltrail.query.internal.analysis;

import io.etltrail.spi.TableUse;
import java.util.List;

/** Names the tables of one step. */
public final class StepTableNames {
    private StepTableNames() {}

    public static List<String> written(List<TableUse> ofStep) {
        return ofStep.stream()
                .filter(StepTableNames::mayBeWritten)
                .map(table -> of(table, ofStep))
                .toList();
    }

    /** The database is part of the name only if the step used several. */
    static String of(TableUse table, List<TableUse> ofStep) {
        boolean oneDatabase = ofStep.stream().allMatch(other -> other.database().equals(table.database()));
        return oneDatabase || table.database().isEmpty() ? table.table() : table.database() + "." + table.table();
    }

    /** The count is unknown if the step wrote to the table and the database did not report how many rows. */
    static boolean mayBeWritten(TableUse table) {
        Long rows = table.rowsWritten();
        return rows == null || rows > 0;
    }
}
