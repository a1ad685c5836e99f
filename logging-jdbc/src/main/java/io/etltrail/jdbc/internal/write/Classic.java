package io.etltrail.jdbc.internal.write;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.Row;
import io.etltrail.spi.State;
import org.jspecify.annotations.Nullable;

/** The columns that ProcessLogMaster and ProcessLogDetail share. What is too large for them is in the companion. */
final class Classic {

    private static final int NAME_LIMIT = 100;

    private Classic() {}

    static Row named(String column, String name) {
        return new Row().set(column, "${fitName:?}", Text.fit(name, NAME_LIMIT));
    }

    static Row state(Row row, State state) {
        boolean ended = state.status().hasEnded();
        return row.set("datetime_start", "${toLocal}", state.startedAt())
                .set("datetime_end", "${toLocal}", state.endedAt())
                .set("elapsed_ms", fit(state.elapsedMs()))
                .set("complete", ended)
                .set("success", ended ? state.status() == Status.SUCCEEDED : null)
                .set("error_description", state.error());
    }

    static Row counts(Row row, Counts counts) {
        return row.set("rows_inserted", fit(counts.get(Count.INSERTED)))
                .set("rows_updated", fit(counts.get(Count.UPDATED)))
                .set("rows_deleted", fit(counts.get(Count.DELETED)));
    }

    /** Null and not the largest int, which would be a wrong number. */
    private static @Nullable Integer fit(@Nullable Long value) {
        return value == null || value > Integer.MAX_VALUE ? null : value.intValue();
    }
}
