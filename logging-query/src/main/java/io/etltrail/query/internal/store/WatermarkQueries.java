package io.etltrail.query.internal.store;

import io.etltrail.Watermark;
import io.etltrail.internal.Names;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.WatermarkHold;
import io.etltrail.query.WatermarkInfo;
import io.etltrail.query.WindowInfo;
import io.etltrail.query.internal.store.StoreAccess.Listed;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds watermarks and their history. */
public final class WatermarkQueries {
    private final Session session;

    WatermarkQueries(Session session) {
        this.session = session;
    }

    public List<WatermarkInfo> all() {
        return session.list(
                "SELECT * FROM ${s}etl_watermark ORDER BY watermark_name",
                row -> new WatermarkInfo(
                        row.text("watermark_name"),
                        row.text("value_kind"),
                        row.text("mark_value"),
                        nextFrom(row),
                        row.optionalText("mark_overlap"),
                        row.optionalText("mark_zone"),
                        row.number("mark_version"),
                        row.time("changed_at")));
    }

    public WatermarkInfo require(String name) {
        List<WatermarkInfo> all = all();
        return all.stream()
                .filter(mark -> mark.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new NotFoundException("There is no watermark '" + name + "'. "
                        + Names.hint(name, all.stream().map(WatermarkInfo::name).toList())));
    }

    /** The newest first. */
    public List<Listed<WindowInfo>> history(String name, @Nullable String after, int limit) {
        Where where = new Where()
                .and("watermark_name = ?", require(name).name())
                .andIfGiven("history_id < ?", after == null ? null : Bookmarks.parse(after, 1)[0]);
        return session.list(
                "SELECT h.*, (SELECT p.window_to FROM ${s}etl_watermark_history p WHERE p.watermark_name = h.watermark_name"
                        + " AND p.history_id < h.history_id AND p.result IN ('ADVANCED', 'RESET')"
                        + " ORDER BY p.history_id DESC ${first:1}) AS earlier_to FROM ${s}etl_watermark_history h"
                        + where.sql() + " ORDER BY history_id DESC ${first:" + limit + "}",
                row -> new Listed<>(window(row), Bookmarks.of(row.number("history_id"))),
                where.values());
    }

    /**
     * Returns why the watermark is held, if it is. A hold lasts until a successful load or a reset. A window that is
     * open, has failed or ended in a conflict does not affect it.
     */
    public Optional<WatermarkHold> hold(String name) {
        String windows = "SELECT * FROM ${s}etl_watermark_history WHERE watermark_name = ? AND ";
        String last = " ORDER BY history_id DESC ${first:1}";
        long released = session.first(
                        windows + "result IN ('ADVANCED', 'UNCHANGED', 'RESET')" + last,
                        row -> row.number("history_id"),
                        name)
                .orElse(0L);
        String held = windows + "history_id > ? AND result = 'HELD'";
        return session.first(held + " ORDER BY history_id ${first:1}", row -> row.time("changed_at"), name, released)
                .flatMap(since -> session.first(
                        held + last,
                        row -> new WatermarkHold(
                                since, row.text("run_id"), Objects.requireNonNullElse(row.optionalText("note"), "")),
                        name,
                        released));
    }

    private static WindowInfo window(ResultRow row) {
        String to = row.text("window_to");
        String result = row.text("result");
        String nextMark = row.optionalText("next_mark");
        // Schema 1, whose rows have no next_mark, stored ADVANCED even when the value stayed the same.
        if (nextMark == null
                && result.equals("ADVANCED")
                && (to.equals(row.optionalText("earlier_to")) || to.equals(row.text("window_from")))) {
            result = "UNCHANGED";
        }
        return new WindowInfo(
                row.optionalText("run_id"),
                row.text("window_from"),
                to,
                result,
                result.equals("ADVANCED") && !to.equals(nextMark) ? nextMark : null,
                row.optionalText("note"),
                row.time("changed_at"));
    }

    private static @Nullable String nextFrom(ResultRow row) {
        String name = row.text("watermark_name");
        String first = row.optionalText("mark_first");
        String overlap = row.optionalText("mark_overlap");
        if (first == null || overlap == null) {
            return null;
        }
        return switch (row.text("value_kind")) {
            case "Long" -> startOf(Watermark.of(name, Long.parseLong(first), Long.parseLong(overlap)), row);
            case "Instant" -> startOf(Watermark.of(name, Instant.parse(first), Duration.parse(overlap)), row);
            default -> startOf(Watermark.of(name, LocalDateTime.parse(first), Duration.parse(overlap)), row);
        };
    }

    private static <T extends Comparable<? super T>> @Nullable String startOf(Watermark<T> watermark, ResultRow row) {
        String zone = row.optionalText("mark_zone");
        try {
            Watermark<T> zoned = zone == null ? watermark : watermark.inZone(ZoneId.of(zone));
            return zoned.startAfter(zoned.parse(row.text("mark_value"))).toString();
        } catch (DateTimeException | NumberFormatException setByHand) {
            return null;
        }
    }
}
