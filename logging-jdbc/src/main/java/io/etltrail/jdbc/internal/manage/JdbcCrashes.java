package io.etltrail.jdbc.internal.manage;

import io.etltrail.Status;
import io.etltrail.internal.store.CrashStore;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.write.ChunksInDoubt;
import io.etltrail.spi.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides from the store's rows whether a run or step has provably ended, as crash recovery requires. */
final class JdbcCrashes implements CrashStore {

    private static final String COLUMNS = "t.status, t.started_at, t.journal_id, c.dead_at, c.heard_at";
    private static final String JOIN_CURSOR = " LEFT JOIN ${heartbeatOf:t}";

    private final Database database;

    /** A run or step, and what is known of its process. */
    private record Work(
            Status status,
            @Nullable String journal,
            @Nullable Instant deadAt,
            @Nullable Instant heardAt) {

        static Work of(ResultRow row) {
            return new Work(
                    Status.valueOf(row.text("status")),
                    row.optionalText("journal_id"),
                    row.optionalTime("dead_at"),
                    row.optionalTime("heard_at"));
        }

        /** ABANDONED alone proves nothing, because the exit hook logs it while the job's threads are still running. */
        boolean isOver(@Nullable Instant abandonedAt) {
            if (status == Status.ABANDONED) {
                return isSilentSince(deadAt) || isSilentSince(abandonedAt);
            }
            return status.hasEnded();
        }

        /**
         * A later heartbeat disproves the death. The operator may have been wrong, or the free lock was that of a copy
         * of the journal.
         */
        private boolean isSilentSince(@Nullable Instant proof) {
            return proof != null && (heardAt == null || !heardAt.isAfter(proof));
        }
    }

    private record Run(int masterId, Work work, @Nullable Instant abandonedAt) {}

    JdbcCrashes(Database database) {
        this.database = database;
    }

    @Override
    public void ping() {
        call(session -> true);
    }

    @Override
    public Optional<RunLife> lifeOf(UUID runId) {
        return call(session -> session.first(
                        "SELECT t.master_id, t.abandoned_at, " + COLUMNS + " FROM ${s}etl_run_log t" + JOIN_CURSOR
                                + " WHERE t.run_id = ?",
                        row -> new Run(row.integer("master_id"), Work.of(row), row.optionalTime("abandoned_at")),
                        runId)
                .map(run -> lifeOf(session, run)));
    }

    private static RunLife lifeOf(Session session, Run run) {
        List<Work> open = new ArrayList<>(List.of(run.work()));
        Map<String, Instant> starts = new HashMap<>();
        session.each(
                "SELECT t.step_name, " + COLUMNS + " FROM ${s}etl_step_log t" + JOIN_CURSOR + " WHERE t.master_id = ?",
                row -> {
                    open.add(Work.of(row));
                    starts.merge(
                            row.text("step_name"),
                            row.time("started_at"),
                            BinaryOperator.maxBy(Comparator.naturalOrder()));
                },
                run.masterId());
        open.removeIf(work -> work.isOver(run.abandonedAt()));
        List<UUID> journals = open.stream()
                .map(Work::journal)
                .filter(Objects::nonNull)
                .map(UUID::fromString)
                .toList();
        return new RunLife(open.isEmpty(), journals, starts, run.abandonedAt());
    }

    @Override
    public Map<UUID, String> chunksInDoubt(String job) {
        return call(session -> {
            Map<UUID, String> chunks = new HashMap<>();
            // Runs with refused rows are left out. Such a row would come back as in doubt after its chunk was settled.
            session.each(
                    "SELECT t.step_id, x.chunk, " + COLUMNS + " FROM ${s}etl_chunk_in_doubt x"
                            + " ${thenJoin} ${s}etl_step_log t ON t.detail_id = x.detail_id"
                            + " ${thenJoin} ${s}etl_run_log r ON r.master_id = t.master_id" + JOIN_CURSOR
                            + " WHERE r.job_name = ? AND r.has_refused = 0 AND t.status = 'ABANDONED'",
                    row -> {
                        if (Work.of(row).isOver(null)) {
                            chunks.put(
                                    UUID.fromString(row.text("step_id")),
                                    ChunksInDoubt.chunkIn(row).chunkId());
                        }
                    },
                    job);
            return chunks;
        });
    }

    @Override
    public void settle(UUID stepId, boolean committed, Consumer<List<Entry>> corrections) {
        database.call(Database.Access.LOG, session -> {
            new ChunksInDoubt(session).settle(stepId, committed, corrections);
            return true;
        });
    }

    private <T> T call(Function<Session, T> work) {
        return database.callRepeatable(Database.Access.LOG, work);
    }
}
