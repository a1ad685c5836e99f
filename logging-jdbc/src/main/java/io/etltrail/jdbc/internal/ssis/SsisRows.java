package io.etltrail.jdbc.internal.ssis;

import io.etltrail.Status;
import io.etltrail.internal.layout.SsisEvents;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one batch into rows, so that each run has one PackageStart, one PackageEnd, and an OnError if it failed. Which
 * of these a run already has is tracked in a table of ours, because sysssislog has no index for that, and its procedure
 * may write the rows elsewhere.
 */
final class SsisRows {

    private static final String RUNS = "${s}" + SsisLayout.RUNS;
    private static final Duration REMEMBERED = Duration.ofDays(30);

    private final Session session;
    private final Consumer<List<List<@Nullable Object>>> table;
    private final Map<UUID, Noted> runs = new HashMap<>();
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    private record Noted(Status status, boolean hasError) {}

    SsisRows(Session session, Consumer<List<List<@Nullable Object>>> table) {
        this.session = session;
        this.table = table;
    }

    static void forgetOld(Session session) {
        session.update(
                "DELETE FROM " + RUNS + " WHERE status <> 'RUNNING' AND seen_at < ?",
                Instant.now().minus(REMEMBERED));
    }

    void add(EventEntry event) {
        Noted noted = started(event.source(), event.computer(), event.operator());
        // Reports on this table treat OnError as a failure, so a captured error line becomes a warning.
        boolean isLoggedError = event.isCapturedLine() && event.event().equals(EventEntry.ERROR);
        String name = isLoggedError ? EventEntry.WARNING : event.event();
        if (name.equalsIgnoreCase(EventEntry.ERROR) && event.executionId() != null && !noted.hasError()) {
            note(event.source(), new Noted(noted.status(), true));
        }
        boolean reserved =
                Stream.of(SsisEvents.PACKAGE_START, SsisEvents.PACKAGE_END).anyMatch(name.strip()::equalsIgnoreCase);
        addRow(reserved ? "User:" + name : name, event);
    }

    void add(RunEntry run) {
        Noted noted = started(run.source(), run.computer(), run.operator());
        Status status = run.state().status();
        boolean overrules = noted.status() == Status.ABANDONED && status != Status.ABANDONED;
        if (!status.hasEnded() || (noted.status().hasEnded() && !overrules)) {
            return;
        }
        note(run.source(), new Noted(status, noted.hasError()));
        if (overrules && !takeBackEnd(run.source().runId(), noted)) {
            return;
        }
        if (status != Status.SUCCEEDED && status != Status.STOPPED && !noted.hasError()) {
            addRow(EventEntry.ERROR, SsisEvents.error(run));
        }
        addRow(SsisEvents.PACKAGE_END, SsisEvents.packageEnd(run));
    }

    void flush() {
        table.accept(rows);
        rows.clear();
    }

    /**
     * Adds the run's PackageStart if it has none yet. Any entry can do so, because a worker's events may arrive before
     * its manager's start.
     */
    private Noted started(Source source, @Nullable String computer, @Nullable String operator) {
        return runs.computeIfAbsent(source.runId(), id -> {
            // Locks the row against another process of the same run.
            session.update("UPDATE " + RUNS + " SET seen_at = ${utcNow} WHERE run_id = ?", id);
            return session.first(
                            "SELECT status, has_error FROM " + RUNS + " WHERE run_id = ?",
                            row -> new Noted(Status.valueOf(row.text("status")), row.integer("has_error") == 1),
                            id)
                    .orElseGet(() -> {
                        session.update(
                                "INSERT INTO " + RUNS
                                        + " (run_id, status, has_error, seen_at) VALUES (?, 'RUNNING', 0, ${utcNow})",
                                id);
                        addRow(SsisEvents.PACKAGE_START, SsisEvents.packageStart(source, computer, operator));
                        return new Noted(Status.RUNNING, false);
                    });
        });
    }

    private void note(Source source, Noted noted) {
        runs.put(source.runId(), noted);
        session.update(
                "UPDATE " + RUNS + " SET status = ?, has_error = ? WHERE run_id = ?",
                noted.status(),
                noted.hasError(),
                source.runId());
    }

    /**
     * Deletes the rows that reported the run as abandoned. Returns false if they are not found, as when the procedure
     * wrote them elsewhere.
     */
    private boolean takeBackEnd(UUID runId, Noted noted) {
        flush();
        String delete = "DELETE FROM ${s}" + SsisLayout.TABLE + " WHERE event = ? AND executionid = "
                + new SsisLayout(session.sql()).asGuid();
        if (!noted.hasError()) {
            session.update(delete, EventEntry.ERROR, runId);
        }
        return session.update(delete, SsisEvents.PACKAGE_END, runId) > 0;
    }

    private void addRow(String name, EventEntry event) {
        rows.add(Arrays.<@Nullable Object>asList(
                name,
                Objects.requireNonNullElse(event.computer(), ""),
                Objects.requireNonNullElse(event.operator(), ""),
                Objects.requireNonNullElse(event.sourceName(), ""),
                Objects.requireNonNullElse(event.sourceId(), SsisEvents.NO_ID),
                Objects.requireNonNullElse(event.executionId(), SsisEvents.NO_ID),
                event.startedAt(),
                event.endedAt(),
                event.dataCode(),
                Objects.requireNonNullElse(event.dataBytes(), new byte[0]),
                Objects.requireNonNullElse(event.message(), "")));
    }
}
