package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Outcome;
import io.etltrail.Resolution;
import io.etltrail.internal.RowMarks;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.spi.RecordRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which repair step has claimed which failure, and with what outcome. The attempts at a failure are numbered,
 * and the number is part of the primary key. So if two steps find a failure unclaimed, only one of them can claim it.
 */
public final class Claims {
    /**
     * The condition that outcomes of step t may be missing. A step's end time comes only from its journal, after all
     * its outcomes.
     */
    private static final String MAY_LACK_OUTCOMES = "(t.ended_at IS NULL OR r.has_gap <> 0 OR r.has_refused <> 0)";

    /**
     * The combined state of all attempts to repair one failure.
     *
     * @param holder the master id of the run whose running step has claimed it, or null
     * @param isInDoubt whether one of the attempts may have written the record
     * @param shown the failed attempt that is shown for the record, or null if the original failure is shown
     */
    public record State(
            int attempts,
            @Nullable Integer holder,
            boolean isInDoubt,
            @Nullable FailureId shown) {
        public static final State UNCLAIMED = new State(0, null, false, null);

        /**
         * Adds a later attempt. A doubt remains, because a later rejection does not prove that the earlier attempt
         * wrote nothing.
         */
        private State then(State later) {
            FailureId row = isInDoubt || (later.shown == null && !later.isInDoubt) ? shown : later.shown;
            return new State(later.attempts, later.holder, isInDoubt || later.isInDoubt, row);
        }
    }

    /**
     * The failures that a step has claimed, and for each that it could not claim, the master id of the run that has it.
     */
    public record Taken(Set<FailureId> failures, List<Integer> holders) {}

    private Claims() {}

    /** Only failures that have ever been claimed are in the result. */
    public static Map<FailureId, State> among(Session session, Collection<FailureId> failures) {
        Map<FailureId, State> states = new HashMap<>();
        FailureId.inGroups(
                failures,
                (detailId, positions) -> session.listByIndex(
                                "SELECT c.*, t.status, t.master_id, CASE WHEN t.detail_id IS NOT NULL AND "
                                        + MAY_LACK_OUTCOMES + " THEN 1 ELSE 0 END AS may_lack FROM ${s}etl_claim c"
                                        + " LEFT JOIN ${s}etl_step_log t ON t.detail_id = c.repair_detail_id"
                                        + " LEFT JOIN ${s}etl_run_log r ON r.master_id = t.master_id"
                                        + " WHERE c.detail_id = ? AND c.record_position IN ("
                                        + Sql.numbers(positions) + ") ORDER BY c.record_position, c.attempt",
                                row -> Map.entry(new FailureId(detailId, row.number("record_position")), stateOf(row)),
                                detailId)
                        .forEach(each -> states.merge(each.getKey(), each.getValue(), State::then)));
        return states;
    }

    private static State stateOf(ResultRow claim) {
        String outcome = claim.optionalText("outcome");
        Long position = claim.optionalNumber("repair_position");
        boolean isHeld = "RUNNING".equals(claim.optionalText("status"));
        return new State(
                claim.integer("attempt"),
                isHeld ? claim.integer("master_id") : null,
                outcome == null ? !isHeld && claim.flag("may_lack") : outcome.equals(Outcome.IN_DOUBT.name()),
                position == null ? null : new FailureId(claim.integer("repair_detail_id"), position));
    }

    /**
     * Claims the failures that are unresolved and not claimed by a running step. Those that an earlier repair may have
     * written are claimed only with {@code alsoInDoubt}.
     */
    public static Taken take(Session session, int repairDetailId, Collection<FailureId> failures, boolean alsoInDoubt) {
        return Resolutions.retryOnConflict(session, () -> {
            Map<FailureId, State> states = among(session, failures);
            // Read these after the claims: a step that was seen to have ended has stored all its resolutions.
            Set<FailureId> resolved = Resolutions.among(session, failures).keySet();
            Map<FailureId, Integer> attempts = new TreeMap<>();
            List<Integer> holders = new ArrayList<>();
            for (FailureId id : failures) {
                State state = states.getOrDefault(id, State.UNCLAIMED);
                if (resolved.contains(id)) {
                    continue;
                }
                if (state.holder() != null) {
                    holders.add(state.holder());
                } else if (alsoInDoubt || !state.isInDoubt()) {
                    attempts.put(id, state.attempts() + 1);
                }
            }
            session.batch(
                    "INSERT INTO ${s}etl_claim (detail_id, record_position, attempt, repair_detail_id) VALUES (?, ?, ?, ?)",
                    List.copyOf(attempts.entrySet()),
                    (insert, each) -> session.bindAll(
                            insert,
                            each.getKey().detailId(),
                            each.getKey().position(),
                            each.getValue(),
                            repairDetailId));
            return new Taken(attempts.keySet(), holders);
        });
    }

    /** Notes the outcomes of a repair step's attempts, in the transaction that stores their rows. */
    public static void settle(Session session, int repairDetailId, List<RecordRow> attempts) {
        if (attempts.isEmpty()) {
            return;
        }
        // The "+ 0" keeps the query planner from scanning all the step's claims for each row.
        session.batch(
                "UPDATE ${s}etl_claim SET outcome = ?, repair_position = ? WHERE detail_id = ? AND record_position = ?"
                        + " AND repair_detail_id + 0 = ? AND COALESCE(outcome, '') <> 'IN_DOUBT'",
                attempts,
                (update, row) -> session.bindAll(
                        update,
                        row.outcome(),
                        standsForRecord(row) ? row.position() : null,
                        failureOf(row).detailId(),
                        failureOf(row).position(),
                        repairDetailId));
        LoggedStep step = LoggedStep.find(session, repairDetailId).orElseThrow();
        Map<FailureId, Resolution> repaired = new HashMap<>();
        attempts.stream()
                .filter(RowMarks::isSuccess)
                .forEach(row -> repaired.put(
                        failureOf(row), step.resolves(Resolution.How.REPAIRED, Instant.ofEpochMilli(row.endedAtMs()))));
        // A failure has no claims if it was purged, or if the journal was sent to another store.
        repaired.keySet().retainAll(among(session, repaired.keySet()).keySet());
        Resolutions.add(session, repaired);
    }

    /**
     * Clears the outcome of attempts whose chunk is being settled, because {@link #settle} never overwrites IN_DOUBT.
     */
    public static void liftDoubts(Session session, int repairDetailId, List<RecordRow> attempts) {
        session.batch(
                "UPDATE ${s}etl_claim SET outcome = NULL WHERE detail_id = ? AND record_position = ?"
                        + " AND repair_detail_id + 0 = ? AND repair_position = ?",
                attempts,
                (update, row) -> session.bindAll(
                        update, failureOf(row).detailId(), failureOf(row).position(), repairDetailId, row.position()));
    }

    /**
     * Whether a failed attempt replaces the original failure in lists. One that was rolled back, or had no input, says
     * nothing new about the record.
     */
    private static boolean standsForRecord(RecordRow attempt) {
        RecordRow.Rejection why = attempt.rejection();
        return attempt.outcome().isFailure()
                && attempt.outcome() != Outcome.ROLLED_BACK
                && (why == null || !why.code().equals(RowMarks.NO_INPUT));
    }

    private static FailureId failureOf(RecordRow attempt) {
        return Objects.requireNonNull(FailureId.repairedBy(attempt.attributes()));
    }

    /**
     * Call this before a repair step is purged. It marks the claims whose outcome may be missing as in doubt, since
     * that can no longer be derived once the step is gone.
     */
    public static void keepDoubts(Session session, int repairDetailId) {
        session.update(
                "UPDATE ${s}etl_claim SET outcome = 'IN_DOUBT' WHERE repair_detail_id = ? AND outcome IS NULL"
                        + " AND EXISTS (SELECT 1 FROM " + LoggedStep.WITH_RUN + " WHERE t.detail_id = ? AND "
                        + MAY_LACK_OUTCOMES + ")",
                repairDetailId,
                repairDetailId);
    }
}
