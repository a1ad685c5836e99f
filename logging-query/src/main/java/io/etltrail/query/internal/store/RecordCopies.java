package io.etltrail.query.internal.store;

import io.etltrail.Outcome;
import io.etltrail.Resolution;
import io.etltrail.internal.RowMarks;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.query.RecordInfo;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies a {@link RecordInfo} with details that are not in its own row, such as its resolution. */
public final class RecordCopies {
    private RecordCopies() {}

    public static FailureId idOf(RecordInfo failure) {
        return new FailureId(failure.detailId(), failure.position());
    }

    /** The original is null if it has been purged or erased. */
    static RecordInfo asAttempt(RecordInfo row, @Nullable RecordInfo original) {
        Map<String, String> attributes = new LinkedHashMap<>(row.attributes());
        attributes.remove(RowMarks.REPAIR_OF);
        return copy(row, row.outcome(), Collections.unmodifiableMap(attributes), original, null);
    }

    static RecordInfo resolved(RecordInfo failure, Resolution resolution) {
        return copy(failure, failure.outcome(), failure.attributes(), failure.repairOf(), resolution);
    }

    /** Shows a failure as in doubt, because a repair may have written it without logging an outcome. */
    public static RecordInfo inDoubt(RecordInfo failure) {
        return copy(failure, Outcome.IN_DOUBT, failure.attributes(), failure.repairOf(), null);
    }

    private static RecordInfo copy(
            RecordInfo row,
            Outcome outcome,
            Map<String, String> attributes,
            @Nullable RecordInfo repairOf,
            @Nullable Resolution resolution) {
        RecordInfo read = repairOf == null ? row : repairOf;
        return new RecordInfo(
                row.runId(),
                row.masterId(),
                row.job(),
                row.stepId(),
                row.detailId(),
                row.step(),
                row.key(),
                row.position(),
                outcome,
                row.phase(),
                row.errorCode(),
                row.error(),
                attributes,
                row.startedAt(),
                row.endedAt(),
                read.source(),
                read.sourceLine(),
                row.kind(),
                repairOf,
                resolution);
    }
}
