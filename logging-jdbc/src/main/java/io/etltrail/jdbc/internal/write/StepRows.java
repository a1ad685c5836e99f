package io.etltrail.jdbc.internal.write;

import io.etltrail.spi.RecordRow;
import java.util.List;

/**
 * Record rows with the id of their step.
 *
 * @param stepIsCommitted whether the step's own row is from an earlier transaction
 */
record StepRows(int detailId, boolean stepIsCommitted, List<RecordRow> rows) {

    static int count(List<StepRows> all) {
        return all.stream().mapToInt(step -> step.rows().size()).sum();
    }

    StepRows part(int from, int to) {
        return new StepRows(detailId, stepIsCommitted, rows.subList(from, to));
    }
}
