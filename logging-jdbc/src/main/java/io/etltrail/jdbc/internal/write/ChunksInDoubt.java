package io.etltrail.jdbc.internal.write;

import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Status;
import io.etltrail.internal.RowMarks;
import io.etltrail.internal.journal.ChunkInDoubt;
import io.etltrail.internal.journal.EntryCodec;
import io.etltrail.jdbc.internal.resolve.Claims;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.resolve.Resolutions;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;

/** Keeps the chunks whose process died during their commit, and corrects their records and steps once the result is known. */
public final class ChunksInDoubt {

    private static final int ROWS_AT_ONCE = 1_000;

    private final Session session;

    private record Stored(int detailId, UUID journal, State end, ChunkInDoubt chunk) {}

    public ChunksInDoubt(Session session) {
        this.session = session;
    }

    public static ChunkInDoubt chunkIn(ResultRow row) {
        return ChunkInDoubt.of((EventEntry) EntryCodec.decode(Objects.requireNonNull(row.bytes("chunk"))));
    }

    void add(int detailId, EventEntry chunk) {
        forget(detailId);
        session.update(
                "INSERT INTO ${s}etl_chunk_in_doubt (detail_id, chunk) VALUES (?, ?)",
                detailId,
                EntryCodec.encode(chunk));
    }

    /** Deletes the step's chunk in doubt, and returns whether it had one. */
    public boolean forget(int detailId) {
        return session.update("DELETE FROM ${s}etl_chunk_in_doubt WHERE detail_id = ?", detailId) > 0;
    }

    public void settle(UUID stepId, boolean committed, Consumer<List<Entry>> corrections) {
        session.first(
                        "SELECT t.detail_id, t.journal_id, t.started_at, t.ended_at, t.elapsed_ms, t.error_message, x.chunk"
                                + " FROM ${s}etl_step_log t JOIN ${s}etl_chunk_in_doubt x ON x.detail_id = t.detail_id"
                                + " WHERE t.step_id = ?",
                        ChunksInDoubt::stored,
                        stepId)
                .ifPresent(stored -> session.transaction(() -> {
                    // Of two processes that settle at once, the second waits here and then finds nothing to delete.
                    if (forget(stored.detailId())) {
                        correct(stored, committed, corrections);
                    }
                }));
    }

    private static Stored stored(ResultRow row) {
        State end = new State(
                Status.ABANDONED,
                row.time("started_at"),
                row.optionalTime("ended_at"),
                row.optionalNumber("elapsed_ms"),
                row.optionalText("error_message"));
        return new Stored(row.integer("detail_id"), UUID.fromString(row.text("journal_id")), end, chunkIn(row));
    }

    private void correct(Stored stored, boolean committed, Consumer<List<Entry>> corrections) {
        StepEntry step = stored.chunk().step(committed, stored.end());
        long after = 0;
        for (List<RecordRow> page = inDoubt(stored.detailId(), after);
                !page.isEmpty();
                page = inDoubt(stored.detailId(), after)) {
            after = page.get(page.size() - 1).position();
            List<RecordRow> settled = page.stream()
                    .map(row -> ChunkInDoubt.settled(row, committed))
                    .filter(Objects::nonNull)
                    .toList();
            if (!settled.isEmpty()) {
                replace(stored, step.source(), settled, committed);
                corrections.accept(List.of(new RecordsEntry(step.source(), settled)));
            }
        }
        write(stored, step);
        corrections.accept(List.of(step, stored.chunk().announcement(committed, Instant.now())));
    }

    private void replace(Stored stored, Source step, List<RecordRow> rows, boolean committed) {
        int detailId = stored.detailId();
        List<RecordRow> attempts = rows.stream()
                .filter(row -> FailureId.repairedBy(row.attributes()) != null)
                .toList();
        Claims.liftDoubts(session, detailId, attempts);
        if (committed) {
            storeAsWritten(stored, step, rows);
            return;
        }
        // The record is still a failure, so it keeps its slot and any resolution or claim.
        session.batch(
                "UPDATE ${s}etl_record_log SET outcome = ?, error_code = ?, error_message = ?"
                        + " WHERE detail_id = ? AND slot = ?",
                rows,
                (update, row) -> {
                    RecordRow.Rejection why = Objects.requireNonNull(row.rejection());
                    long slot = Schema.slotOfFailure(row.position());
                    session.bindAll(update, row.outcome(), why.code(), why.message(), detailId, slot);
                });
        Claims.settle(session, detailId, attempts);
    }

    /**
     * The commit succeeded, so the records never failed. This deletes their failures, resolutions and claims, and
     * stores them as ordinary successes.
     */
    private void storeAsWritten(Stored stored, Source step, List<RecordRow> rows) {
        int detailId = stored.detailId();
        session.batch(
                "DELETE FROM ${s}etl_record_log WHERE detail_id = ? AND slot = ?",
                rows,
                (delete, row) -> session.bindAll(delete, detailId, Schema.slotOfFailure(row.position())));
        Resolutions.TABLES.forEach(table -> session.batch(
                "DELETE FROM ${s}" + table + " WHERE detail_id = ? AND record_position = ?",
                rows,
                (delete, row) -> session.bindAll(delete, detailId, row.position())));
        List<RecordRow> written = rows.stream().map(ChunkInDoubt::withoutReason).toList();
        write(
                stored,
                new RecordsEntry(
                        step, stored.chunk().rowsOnCommit() ? written : RowMarks.withSuccessesOnlyCounted(written)));
    }

    private void write(Stored stored, Entry entry) {
        new BatchWriter(session, stored.journal(), true).write(List.of(entry), null);
    }

    private List<RecordRow> inDoubt(int detailId, long afterPosition) {
        return session.list(
                "SELECT x.record_position, x.record_key, x.error_code, x.attributes, x.started_at, x.ended_at,"
                        + " x.record_kind, x.source_line, f.source_name FROM ${s}etl_record_log x"
                        + " LEFT JOIN ${s}etl_source_log f ON f.detail_id = x.detail_id AND f.source_ref = x.source_ref"
                        + " WHERE x.detail_id = ? AND x.slot > ? AND x.slot < 0 AND x.outcome = 'IN_DOUBT'"
                        + " ORDER BY x.slot ${first:" + ROWS_AT_ONCE + "}",
                ChunksInDoubt::recordIn,
                detailId,
                Schema.slotOfFailure(afterPosition));
    }

    private static RecordRow recordIn(ResultRow row) {
        String source = row.optionalText("source_name");
        long line = Objects.requireNonNullElse(row.optionalNumber("source_line"), 0L);
        return new RecordRow(
                row.number("record_position"),
                row.optionalText("record_key"),
                Outcome.IN_DOUBT,
                new RecordRow.Rejection(
                        Phase.WRITE, Objects.requireNonNullElse(row.optionalText("error_code"), ""), ""),
                row.namedValues("attributes"),
                row.time("started_at").toEpochMilli(),
                row.time("ended_at").toEpochMilli(),
                source == null ? null : new RecordRow.Origin(source, line),
                row.optionalText("record_kind"));
    }
}
