package io.etltrail.jdbc.internal.erase;

import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.internal.store.ErasureRule;
import io.etltrail.jdbc.internal.resolve.FailureId;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An outcome that an erasure has found.
 *
 * @param place null for a row that the database refused, and that is set aside
 * @param phase null for a success
 */
record FoundRecord(
        UUID runId,
        UUID stepId,
        @Nullable Place place,
        long position,
        @Nullable String key,
        String kind,
        Outcome outcome,
        @Nullable Phase phase,
        @Nullable String error,
        Map<String, String> attributes) {

    /** Where its row is, and the file and line that it names. */
    record Place(
            int detailId,
            long slot,
            int generation,
            @Nullable Long sourceRef,
            @Nullable Long line) {}

    boolean isUnreadableLine() {
        return ErasureRule.isUnreadableLine(key, phase);
    }

    /** Empty unless it is a failure in the record table. */
    Optional<FailureId> failureId() {
        return place == null || !outcome.isFailure()
                ? Optional.empty()
                : Optional.of(new FailureId(place.detailId(), position));
    }
}
