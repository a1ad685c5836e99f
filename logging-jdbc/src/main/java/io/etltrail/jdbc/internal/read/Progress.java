package io.etltrail.jdbc.internal.read;

import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.jdbc.internal.sql.Fields;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The columns that runs and steps share. A row that plain SQL wrote may lack even its start. */
public record Progress(
        Status status,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable Long elapsedMs,
        Counts counts,
        @Nullable String error) {

    static Progress of(Fields row, boolean ofStep) {
        return new Progress(
                Status.valueOf(row.text("status")),
                row.optionalTime("started_at"),
                row.optionalTime("ended_at"),
                row.optionalNumber("elapsed_ms"),
                row.counts(ofStep),
                row.optionalText("error_message"));
    }
}
