package io.etltrail.query;

import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Resolution;
import io.etltrail.jdbc.internal.resolve.FailureId;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One outcome of a record, as in the view {@code etl_records}.
 *
 * @param position its place in the step's input, from 1
 * @param error the root cause on the first line, then what wrapped it
 * @param kind the type of thing that its key identifies, such as "Order"
 * @param repairOf if a repair logged this outcome, the original failure that it tried to load; otherwise null. The two
 *     share their source and their kept input.
 * @param resolution how the failure was resolved. It is null for a success, for an unresolved failure, and for a
 *     failure that a later failure has superseded.
 */
public record RecordInfo(
        String runId,
        int masterId,
        String job,
        String stepId,
        int detailId,
        String step,
        @Nullable String key,
        long position,
        Outcome outcome,
        @Nullable Phase phase,
        @Nullable String errorCode,
        @Nullable String error,
        Map<String, String> attributes,
        Instant startedAt,
        Instant endedAt,
        @Nullable String source,
        @Nullable Long sourceLine,
        String kind,
        @Nullable RecordInfo repairOf,
        @Nullable Resolution resolution) {

    /** Returns the original failure if a repair logged this outcome, and otherwise this record. */
    public RecordInfo original() {
        return repairOf == null ? this : repairOf;
    }

    /**
     * Whether the key identifies a record. It does not for an unreadable line, whose key is only its position in a
     * file.
     */
    public boolean hasRecordKey() {
        return FailureId.namesRecord(key, phase);
    }
}
