package io.etltrail.query.internal.store;

import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Like;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.EventFilter;
import io.etltrail.query.EventInfo;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.internal.store.StoreAccess.Listed;
import io.etltrail.spi.EventEntry;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the events of a run. */
public final class EventQueries {
    private static final String IS_SKIP =
            "(event = '" + EventEntry.WARNING + "' AND data_code = " + EventEntry.SKIPPED + ")";
    private static final String KIND = "CASE WHEN " + IS_SKIP + " THEN '" + EventInfo.SKIP + "' ELSE event END";

    private final Session session;

    EventQueries(Session session) {
        this.session = session;
    }

    public List<Listed<EventInfo>> page(EventFilter filter, @Nullable String after, int limit) {
        Where where = where(filter)
                .andIfGiven(
                        filter.isNewestFirst() ? "event_id < ?" : "event_id > ?",
                        after == null ? null : Bookmarks.parse(after, 1)[0]);
        return find(where, filter.isNewestFirst() ? "DESC" : "ASC", limit).stream()
                .map(event -> new Listed<>(event, Bookmarks.of(event.eventId())))
                .toList();
    }

    public Map<String, Long> countByKind(EventFilter filter) {
        Where where = where(filter);
        Map<String, Long> counts = new TreeMap<>();
        session.each(
                "SELECT kind, COUNT(*) AS found FROM (SELECT " + KIND + " AS kind FROM ${s}etl_event_log" + where.sql()
                        + ") kinds GROUP BY kind",
                row -> counts.put(row.text("kind"), row.number("found")),
                where.values());
        return counts;
    }

    /**
     * Returns the first errors that arose in the step itself, or outside all steps if it is null. Captured log lines
     * are left out.
     */
    public List<EventInfo> errorsOf(RunInfo run, @Nullable StepInfo step, int limit) {
        Where errors = where(EventFilter.of(run).withKind(EventEntry.ERROR)).and("data_code <> ?", EventEntry.CAPTURED);
        return find(
                step == null ? errors.and("step_id IS NULL") : errors.and("step_id = ?", step.stepId()), "ASC", limit);
    }

    private static Where where(EventFilter filter) {
        Where where =
                new Where().and("master_id = ?", filter.run().masterId()).andIfGiven("step_id = ?", filter.stepId());
        if (EventInfo.SKIP.equals(filter.kind())) {
            where.and(KIND + " = ?", EventInfo.SKIP);
        } else {
            where.andIfGiven("event = ? AND NOT " + IS_SKIP, filter.kind());
        }
        if (filter.text() != null) {
            FreeText pattern = Like.containing(filter.text());
            where.and(
                    "(LOWER(message)" + Like.LOWER_CASE_CONDITION + " OR LOWER(source_name)" + Like.LOWER_CASE_CONDITION
                            + ")",
                    pattern,
                    pattern);
        }
        return where;
    }

    private List<EventInfo> find(Where where, String direction, int limit) {
        return session.list(
                "SELECT event_id, step_id, event, source_name, message, data_code, started_at, ended_at"
                        + " FROM ${s}etl_event_log" + where.sql() + " ORDER BY event_id " + direction + " ${first:"
                        + limit + "}",
                ViewRows::event,
                where.values());
    }
}
