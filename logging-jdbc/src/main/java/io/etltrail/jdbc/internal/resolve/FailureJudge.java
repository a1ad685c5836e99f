package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Phase;
import io.etltrail.internal.RowMarks;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells what has become of failures. Journals arrive in any order, so it derives that from the later outcomes each time,
 * unless a resolution is stored. It remembers the steps that it has met, so keep one only for one walk.
 */
public final class FailureJudge {
    /** A repair's failed attempt is no failure of its own: the record that it was for stays the unresolved one. */
    static final String IS_OWN_FAILURE =
            "x.slot < 0 AND (x.attributes IS NULL OR x.attributes NOT LIKE '%\"" + RowMarks.REPAIR_OF + "\"%')";

    private final KeySearch byKey = new KeySearch();
    private final LineSearch byLine = new LineSearch();
    private final RejectFileSearch byText = new RejectFileSearch();
    private RelatedSteps steps = new RelatedSteps();

    /** Makes it see the steps that have arrived since it last looked. */
    public void refresh() {
        steps = new RelatedSteps();
    }

    /** A failure that has been purged or erased has no verdict, and neither has a repair's attempt. */
    public Map<FailureId, Verdict> judge(Session session, Collection<FailureId> failures) {
        Map<FailureId, Verdict> verdicts = new HashMap<>();
        Resolutions.among(session, failures).forEach((id, stored) -> verdicts.put(id, Verdict.resolved(stored)));
        FailureId.inGroups(
                failures.stream().filter(id -> !verdicts.containsKey(id)).toList(),
                (detailId, positions) -> steps.find(session, detailId)
                        .ifPresent(step -> derive(session, step, positions)
                                .forEach((position, verdict) ->
                                        verdicts.put(new FailureId(detailId, position), verdict))));
        return verdicts;
    }

    /**
     * Judges a failure that was logged without a key, by the key that a repair has found for it. If the key has failed
     * again, the verdict is that on its last failure, or names that one if it is open.
     */
    public Verdict judgeAs(Session session, FailureId failure, Instant failedAt, String key) {
        Verdict verdict = steps.find(session, failure.detailId())
                .map(step -> byKey.judge(session, step, key, new KeySearch.Last(failure.position(), failedAt), steps))
                .orElse(Verdict.OPEN);
        Set<FailureId> seen = new HashSet<>();
        for (FailureId next = verdict.successor(); next != null && seen.add(next); next = verdict.successor()) {
            Verdict later = judge(session, List.of(next)).getOrDefault(next, Verdict.OPEN);
            verdict = later.isOpen() ? verdict : later;
        }
        return verdict;
    }

    /** Whether a later run may have loaded a failure's record, where no look for its key would show that. */
    public boolean mayBeLoadedUnseen(Session session, FailureId failure, boolean isKeyKnown) {
        return steps.find(session, failure.detailId())
                .filter(step -> steps.hasLaterWriter(session, step, isKeyKnown))
                .isPresent();
    }

    private Map<Long, Verdict> derive(Session session, LoggedStep step, List<Long> positions) {
        Map<Long, Verdict> verdicts = new HashMap<>();
        Map<Long, String> keys = new HashMap<>();
        Map<Long, LineSearch.Line> lines = new HashMap<>();
        Map<Long, Instant> keyless = new HashMap<>();
        // Without statistics, PostgreSQL may test the list against each row of the step. The range bounds that.
        session.listByIndex(
                "SELECT x.record_position, x.record_key, x.phase, x.source_ref, x.source_line, x.ended_at"
                        + " FROM ${s}etl_record_log x ${byPrimaryKey} WHERE x.detail_id = ? AND x.slot IN ("
                        + FailureId.slots(positions) + ") AND x.slot BETWEEN ? AND ? AND " + IS_OWN_FAILURE,
                row -> {
                    long position = row.number("record_position");
                    String key = recordKey(row);
                    Long source = row.optionalNumber("source_ref");
                    Long line = row.optionalNumber("source_line");
                    if (key != null) {
                        keys.put(position, key);
                    } else {
                        keyless.put(position, row.time("ended_at"));
                        if (source != null && line != null) {
                            lines.put(position, new LineSearch.Line(source, line));
                        }
                    }
                    verdicts.put(position, Verdict.OPEN);
                    return position;
                },
                step.detailId(),
                Schema.slotOfFailure(Collections.min(positions)),
                Schema.slotOfFailure(Collections.max(positions)));
        verdicts.putAll(byKey.judge(session, step, keys, steps));
        verdicts.putAll(byText.judge(session, step, List.copyOf(lines.keySet())));
        verdicts.putAll(byLine.judge(session, step, lines));
        verdicts.putAll(KeySearch.inLaterSteps(session, step, keysFromRepairs(session, step, keyless), steps));
        return verdicts;
    }

    /** A repair may have read a line that the job could not, and so have found its key, before it failed again. */
    private static Map<String, KeySearch.Last> keysFromRepairs(
            Session session, LoggedStep step, Map<Long, Instant> keyless) {
        Map<String, KeySearch.Last> found = new HashMap<>();
        if (!keyless.isEmpty()) {
            session.listByIndex(
                    "SELECT c.record_position, x.record_key, x.phase FROM ${s}etl_claim c ${thenJoin} ${s}etl_record_log x"
                            + " ${byPrimaryKey} ON x.detail_id = c.repair_detail_id AND x.slot = c.repair_position + ?"
                            + " WHERE c.detail_id = ? AND c.record_position IN ("
                            + Sql.numbers(List.copyOf(keyless.keySet())) + ") ORDER BY c.record_position",
                    row -> {
                        long position = row.number("record_position");
                        String key = recordKey(row);
                        if (key != null) {
                            found.put(key, new KeySearch.Last(position, Objects.requireNonNull(keyless.get(position))));
                        }
                        return position;
                    },
                    Schema.slotOfFailure(0),
                    step.detailId());
        }
        return found;
    }

    private static @Nullable String recordKey(ResultRow record) {
        String key = record.optionalText("record_key");
        String phase = record.optionalText("phase");
        return FailureId.namesRecord(key, phase == null ? null : Phase.valueOf(phase)) ? key : null;
    }
}
