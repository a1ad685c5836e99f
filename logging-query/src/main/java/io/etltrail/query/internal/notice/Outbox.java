package io.etltrail.query.internal.notice;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Notice;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * One receiver's rows in {@code etl_notice}. Every change is idempotent, and safe when several processes make it at
 * once.
 */
final class Outbox {
    /** How long a sender reserves a notice. It is longer than the timeout of any receiver. */
    private static final Duration LEASE = Duration.ofSeconds(45);

    private static final Duration TRIED_FOR = Duration.ofDays(7);
    private static final int LONGEST_PAUSE_IN_INTERVALS = 12;

    private static final String LAST_SUCCESS = "last_success";

    /**
     * An incident for which no recovery has been reported yet.
     *
     * @param lastSuccess for a late job, its last success when it was found late; {@link Instant#MIN} if it had none,
     *     and for other kinds
     */
    record Open(
            long number,
            String id,
            Notice.Kind kind,
            String job,
            @Nullable String runId,
            Instant lastSuccess) {}

    /**
     * A notice that waits to be sent. It is not due during the pause after a failed attempt, or while a process has its
     * lease.
     */
    record Unsent(long number, Notice notice, int attempts, boolean isDue, boolean isTooOld) {}

    private final Session session;
    private final String receiverId;

    Outbox(Session session, String receiverId) {
        this.session = session;
        this.receiverId = receiverId;
    }

    String receiverId() {
        return receiverId;
    }

    boolean has(Notice notice) {
        return openFlag(notice).isPresent();
    }

    boolean isOpen(Notice notice) {
        return openFlag(notice).orElse(0L) != 0;
    }

    private Optional<Long> openFlag(Notice notice) {
        return session.number(
                "SELECT is_open FROM ${s}etl_notice WHERE receiver_id = ? AND notice_id = ?", receiverId, notice.id());
    }

    /** Does nothing if it is there already. */
    void add(Notice notice, boolean isTold) {
        add(notice, isTold, null);
    }

    void addLate(Notice notice, @Nullable Instant lastSuccess) {
        add(notice, false, lastSuccess);
    }

    private void add(Notice notice, boolean isTold, @Nullable Instant lastSuccess) {
        try {
            if (!has(notice)) {
                insert(notice, isTold, lastSuccess);
            }
        } catch (DataAccessException e) {
            if (!has(notice)) {
                throw e;
            }
        }
    }

    private void insert(Notice notice, boolean isTold, @Nullable Instant lastSuccess) {
        session.update(
                "INSERT INTO ${s}etl_notice (receiver_id, notice_id, kind, job_name, run_id, is_open, cause, body, found_at, "
                        + (isTold ? "told_at" : "next_try_at")
                        + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ${utcNow}, ${utcNow})",
                receiverId,
                notice.id(),
                notice.kind(),
                notice.job(),
                notice.runId(),
                notice.kind() != Notice.Kind.RECOVERED,
                FreeText.of(isTold ? null : notice.cause()),
                FreeText.of(isTold ? null : body(notice, lastSuccess)));
    }

    /** The oldest first. */
    List<Open> open() {
        return session.list(
                "SELECT notice_number, notice_id, kind, job_name, run_id, body FROM ${s}etl_notice"
                        + " WHERE receiver_id = ? AND is_open = 1 ORDER BY notice_number",
                row -> new Open(
                        row.number("notice_number"),
                        row.text("notice_id"),
                        Notice.Kind.valueOf(row.text("kind")),
                        row.text("job_name"),
                        row.optionalText("run_id"),
                        Optional.ofNullable(row.namedValues("body").get(LAST_SUCCESS))
                                .map(Instant::parse)
                                .orElse(Instant.MIN)),
                receiverId);
    }

    /** Closes the incidents, and adds one recovery notice for those that no other process has closed first. */
    void close(List<Open> incidents, @Nullable Function<List<Open>, Notice> recovery) {
        if (incidents.isEmpty()) {
            return;
        }
        session.transaction(() -> {
            List<Open> closed = new ArrayList<>();
            for (Open each : incidents) {
                String close = "UPDATE ${s}etl_notice SET is_open = 0 WHERE notice_number = ? AND is_open = 1";
                if (session.update(close, each.number()) == 1) {
                    closed.add(each);
                }
            }
            if (recovery != null && !closed.isEmpty()) {
                // Name only the last 300, so that the body fits its column however often the job has failed.
                insert(recovery.apply(closed.subList(Math.max(0, closed.size() - 300), closed.size())), false, null);
            }
        });
    }

    /** The oldest first. */
    List<Unsent> unsent() {
        return session.list(
                "SELECT n.*, ${utcNow} AS utc_now FROM ${s}etl_notice n"
                        + " WHERE n.receiver_id = ? AND n.next_try_at IS NOT NULL ORDER BY n.notice_number",
                row -> new Unsent(
                        row.number("notice_number"),
                        notice(row),
                        row.integer("attempts"),
                        !row.time("next_try_at").isAfter(row.time("utc_now")),
                        row.time("found_at").plus(TRIED_FOR).isBefore(row.time("utc_now"))),
                receiverId);
    }

    /** Takes the lease, unless another process has made an attempt since the notice was read. */
    boolean claim(Unsent unsent) {
        return session.update(
                        "UPDATE ${s}etl_notice SET attempts = attempts + 1, next_try_at = ${utcNowPlusMs}"
                                + " WHERE notice_number = ? AND attempts = ? AND next_try_at <= ${utcNow}",
                        LEASE.toMillis(),
                        unsent.number(),
                        unsent.attempts())
                == 1;
    }

    /** Releases the lease, and schedules the next attempt. The pause grows with each attempt. */
    boolean postpone(Unsent unsent, Duration interval) {
        return session.update(
                        "UPDATE ${s}etl_notice SET next_try_at = ${utcNowPlusMs}"
                                + " WHERE notice_number = ? AND attempts = ? AND next_try_at IS NOT NULL",
                        interval.toMillis() * Math.min(unsent.attempts(), LONGEST_PAUSE_IN_INTERVALS),
                        unsent.number(),
                        unsent.attempts() + 1)
                == 1;
    }

    /**
     * Marks a notice as sent or given up. A late job's body is kept, because its last success is needed to detect the
     * recovery.
     */
    boolean finish(Unsent unsent, boolean isTold) {
        String body = unsent.notice().kind() == Notice.Kind.LATE ? "" : ", body = NULL";
        return session.update(
                        "UPDATE ${s}etl_notice SET next_try_at = NULL, cause = NULL" + body + ", told_at = "
                                + (isTold ? "${utcNow}" : "NULL") + " WHERE notice_number = ?",
                        unsent.number())
                == 1;
    }

    /** The parts of a notice that have no column. They are stored so that every attempt sends the same content. */
    private static @Nullable String body(Notice notice, @Nullable Instant lastSuccess) {
        Map<String, String> body = new LinkedHashMap<>();
        if (lastSuccess != null) {
            body.put(LAST_SUCCESS, lastSuccess.toString());
        }
        body.put("at", notice.at().toString());

        body.put("resolves", String.join(" ", notice.resolves()));
        Stream.of(Count.values())
                .filter(notice.counts()::isKnown)
                .forEach(count ->
                        body.put(count.column(), Long.toString(notice.counts().orZero(count))));
        return Json.write(body);
    }

    private static Notice notice(ResultRow row) {
        Map<String, String> body = row.namedValues("body");
        Counts counts = Counts.UNKNOWN;
        for (Count count : Count.values()) {
            String value = body.get(count.column());
            counts = value == null ? counts : counts.plus(count, Long.parseLong(value));
        }
        String resolves = body.getOrDefault("resolves", "");
        return new Notice(
                row.text("notice_id"),
                Notice.Kind.valueOf(row.text("kind")),
                row.text("job_name"),
                row.optionalText("run_id"),
                Instant.parse(Objects.requireNonNull(body.get("at"))),
                Objects.requireNonNullElse(row.optionalText("cause"), ""),
                counts,
                null,
                resolves.isEmpty() ? List.of() : List.of(resolves.split(" ", -1)));
    }
}
