package io.etltrail.query.internal.notice;

import io.etltrail.internal.notice.NoticeOptions;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Session;
import java.time.Instant;
import java.util.Optional;
import org.springframework.dao.DataAccessException;

/** One receiver's row in {@code etl_receiver}. */
final class ReceiverTable {
    private final Session session;
    private final String receiverId;

    ReceiverTable(Session session, String receiverId) {
        this.session = session;
        this.receiverId = receiverId;
    }

    /** When the receiver's first watcher started. Nothing that happened before is reported. */
    Optional<Instant> since() {
        return session.first(
                "SELECT watching_since FROM ${s}etl_receiver WHERE receiver_id = ?",
                row -> row.time("watching_since"),
                receiverId);
    }

    /** Adds or updates the receiver's row, and returns {@link #since}. */
    Instant register(Instant startedAt, NoticeOptions options) {
        try {
            if (since().isEmpty()) {
                session.update(
                        "INSERT INTO ${s}etl_receiver (receiver_id, watching_since) VALUES (?, ?)",
                        receiverId,
                        startedAt);
            }
        } catch (DataAccessException e) {
            if (since().isEmpty()) {
                throw e;
            }
        }
        if (since().orElseThrow().isAfter(startedAt)) {
            session.update(
                    "UPDATE ${s}etl_receiver SET watching_since = ? WHERE receiver_id = ? AND watching_since > ?",
                    startedAt,
                    receiverId,
                    startedAt);
        }
        boolean isChosen = options.dashboardUrl != null;
        if (isChosen || options.ownDashboardUrl != null) {
            session.update(
                    "UPDATE ${s}etl_receiver SET dashboard_url = ?, dashboard_chosen = ?"
                            + " WHERE receiver_id = ? AND dashboard_chosen <= ?",
                    FreeText.of(isChosen ? options.dashboardUrl : options.ownDashboardUrl),
                    isChosen,
                    receiverId,
                    isChosen);
        }
        return since().orElseThrow();
    }

    /**
     * The dashboard's URL for links. One that was configured for any watcher is preferred to that of a dashboard that
     * is itself a watcher.
     */
    Optional<String> dashboardUrl() {
        return session.first(
                "SELECT dashboard_url FROM ${s}etl_receiver WHERE dashboard_url IS NOT NULL"
                        + " ORDER BY dashboard_chosen DESC, CASE WHEN receiver_id = ? THEN 0 ELSE 1 END,"
                        + " watching_since DESC ${first:1}",
                row -> row.text("dashboard_url"),
                receiverId);
    }
}
