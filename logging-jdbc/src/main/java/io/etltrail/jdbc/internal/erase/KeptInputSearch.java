package io.etltrail.jdbc.internal.erase;

import io.etltrail.internal.store.ErasureRule;
import io.etltrail.internal.store.Mentions;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.ArrayList;
import java.util.List;

/** Scans all kept inputs, to find those of the erased records and those of other records that contain the value. */
final class KeptInputSearch {
    private static final int ROWS_A_PAGE = 200;

    private final ErasureRule rule;
    private final List<FailureId> dropped = new ArrayList<>();
    private final List<String> doubtfulLines = new ArrayList<>();

    KeptInputSearch(Session session, ErasureRule rule) {
        this.rule = rule;
        for (int detailId :
                session.list("SELECT DISTINCT detail_id FROM ${s}etl_kept_input", row -> row.integer("detail_id"))) {
            List<Long> page = page(session, detailId, 0);
            while (page.size() == ROWS_A_PAGE) {
                page = page(session, detailId, page.get(page.size() - 1));
            }
        }
    }

    List<FailureId> dropped() {
        return dropped;
    }

    /**
     * The unreadable lines that contain the value but may be about something else. They are not erased. Each is given
     * as the command-line arguments that would erase it.
     */
    List<String> doubtfulLines() {
        return doubtfulLines;
    }

    private List<Long> page(Session session, int detailId, long after) {
        return session.listByIndex(
                "SELECT k.detail_id, k.record_position, k.form, k.content, r.run_id, t.master_id, t.step_id,"
                        + " x.phase, x.record_key"
                        + " FROM ${s}etl_kept_input k ${thenJoin} ${s}etl_step_log t ON t.detail_id = k.detail_id"
                        + " ${thenJoin} ${s}etl_run_log r ON r.master_id = t.master_id"
                        + " LEFT JOIN ${s}etl_record_log x ${byPrimaryKey} ON x.detail_id = k.detail_id"
                        + " AND x.slot = k.record_position + ?"
                        + " WHERE k.detail_id = ? AND k.record_position > ? ORDER BY k.record_position ${first:"
                        + ROWS_A_PAGE + "}",
                this::judge,
                Schema.slotOfFailure(0),
                detailId,
                after);
    }

    private long judge(ResultRow row) {
        ErasureRule.Owner step = StoredTexts.owner(row);
        long position = row.number("record_position");
        String content = row.utf8("content");
        String key = row.optionalText("record_key");
        if (rule.isErased(step.id(), position) || rule.dropsInput(step, content)) {
            dropped.add(new FailureId(row.integer("detail_id"), position));
        } else if (key != null && "READ".equals(row.optionalText("phase")) && mayHaveValue(content)) {
            doubtfulLines.add(key + " --run " + row.integer("master_id"));
        }
        return position;
    }

    /** Matches loosely, because in fixed-width columns or without its delimiter a value runs into the next field. */
    private boolean mayHaveValue(String line) {
        String value = rule.spellings().get(0);
        return Mentions.isDistinctive(value) ? line.contains(value) : Mentions.names(line.replace(',', ' '), value);
    }
}
