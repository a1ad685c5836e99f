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
 * Decides whether failures are resolved, superseded or still open. Journals arrive in any order, so this is derived
 * from the later outcomes each time, unless a resolution is stored. A judge caches the steps that it has read, so use
 * one for a single pass only.
 */
public final class FailureJudge {
    /**
     * Matches failures other than a repair's failed attempts. After such an attempt, the original failure stays the
     * unresolved one.
     */
    static final String IS_OWN_FAILURE =
            "x.slot < 0 AND (x.attributes IS NULL OR x.attributes NOT LIKE '%\"" + RowMarks.REPAIR_OF + "\"%')";

    private final Map<String, KeySearch> searchesByKind = new HashMap<>();
    private final LineSearch byLine = new LineSearch();
    private final RejectFileSearch byText = new RejectFileSearch();
    private RelatedSteps steps = new RelatedSteps();

    /** Clears the cached steps, so that it sees those that have arrived since. */
    public void refresh() {
        steps = new RelatedSteps();
    }

    /**
     * Returns a verdict for each failure, except for a repair's attempts and for failures that were purged or erased.
     */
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
     * Judges a failure that was logged without a key, using the key and kind that a repair has found for it. If the key has
     * failed again, the result is the verdict on its last failure. If that one is open, the result names it as the
     * successor.
     */
    public Verdict judgeAs(Session session, FailureId failure, Instant failedAt, String key, String kind) {
        Verdict verdict = steps.find(session, failure.detailId())
                .map(step ->
                        byKey(kind).judge(session, step, key, new KeySearch.Last(failure.position(), failedAt), steps))
                .orElse(Verdict.OPEN);
        Set<FailureId> seen = new HashSet<>();
        for (FailureId next = verdict.successor(); next != null && seen.add(next); next = verdict.successor()) {
            Verdict later = judge(session, List.of(next)).getOrDefault(next, Verdict.OPEN);
            verdict = later.isOpen() ? verdict : later;
        }
        return verdict;
    }

    /** Whether a later run may have loaded the failure's record in a way that a search for its key cannot show. */
    public boolean mayBeLoadedUnseen(Session session, FailureId failure, boolean isKeyKnown) {
        return steps.find(session, failure.detailId())
                .filter(step -> steps.hasLaterWriter(session, step, isKeyKnown))
                .isPresent();
    }

    private Map<Long, Verdict> derive(Session session, LoggedStep step, List<Long> positions) {
        Map<Long, Verdict> verdicts = new HashMap<>();
        Map<String, Map<Long, String>> keysByKind = new HashMap<>();
        Map<Long, LineSearch.Line> lines = new HashMap<>();
        Map<Long, Instant> keyless = new HashMap<>();
        // Without statistics, PostgreSQL may test the IN list against each row of the step. BETWEEN limits those rows.
        session.listByIndex(
                "SELECT x.record_position, x.record_key, x.record_kind, x.phase, x.source_ref, x.source_line, x.ended_at"
                        + " FROM ${s}etl_record_log x ${byPrimaryKey} WHERE x.detail_id = ? AND x.slot IN ("
                        + FailureId.slots(positions) + ") AND x.slot BETWEEN ? AND ? AND " + IS_OWN_FAILURE,
                row -> {
                    long position = row.number("record_position");
                    String key = recordKey(row);
                    Long source = row.optionalNumber("source_ref");
                    Long line = row.optionalNumber("source_line");
                    if (key != null) {
                        String kind = step.kinds().orUsual(row.optionalText("record_kind"));
                        keysByKind
                                .computeIfAbsent(kind, unused -> new HashMap<>())
                                .put(position, key);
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
        keysByKind.forEach((kind, keys) -> verdicts.putAll(byKey(kind).judge(session, step, keys, steps)));
        verdicts.putAll(byText.judge(session, step, List.copyOf(lines.keySet())));
        verdicts.putAll(byLine.judge(session, step, lines));
        // The log does not have the class of an unreadable line. If there are several, only the next repair can judge
        // it.
        if (!step.kinds().hasSeveralClasses()) {
            verdicts.putAll(byKey(step.kinds().orUsual(null))
                    .inLaterSteps(session, step, keysFromRepairs(session, step, keyless), steps));
        }
        return verdicts;
    }

    private KeySearch byKey(String kind) {
        return searchesByKind.computeIfAbsent(kind, KeySearch::new);
    }

    /** Finds the keys of unreadable lines that a repair could parse, although loading them failed again. */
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
