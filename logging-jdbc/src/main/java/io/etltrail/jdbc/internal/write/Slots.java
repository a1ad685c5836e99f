package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.RowMarks;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * Assigns slots to a step's rows. The slot follows the detail id in the record table's primary key. A failure's slot is
 * derived from its position. Successes are sorted by key and numbered on from the step's last slot, so that the primary
 * key and the key index are both filled in order.
 */
final class Slots {

    /** Sorting fewer rows gains nothing, so a small job's rows stay in input order. */
    private static final int SORTED_FROM = 1_000;

    private final Session session;
    private final int detailId;
    private final boolean isNew;
    private final String usualKind;
    private final List<SlottedRow> failures = new ArrayList<>();
    private final List<RecordRow> others = new ArrayList<>();
    private final List<RecordRow> onlyCounted = new ArrayList<>();
    private final List<RecordRow> attempts = new ArrayList<>();
    private final Set<String> otherKinds = new HashSet<>();

    /** A step is new if this transaction has added it. */
    Slots(Session session, int detailId, boolean isNew) {
        this.isNew = isNew;
        this.session = session;
        this.detailId = detailId;
        usualKind = session.first(
                        "SELECT ${usualKind} AS usual FROM ${s}etl_step_log t WHERE detail_id = ?",
                        row -> row.text("usual"),
                        detailId)
                .orElseThrow();
    }

    void add(List<RecordRow> rows) {
        for (RecordRow row : rows) {
            if (row.kind() != null && !usualKind.equals(row.kind())) {
                otherKinds.add(row.kind());
            }
            if (FailureId.repairedBy(row.attributes()) != null) {
                attempts.add(row);
            }
            if (RowMarks.isOnlyCounted(row)) {
                onlyCounted.add(row);
            } else if (row.outcome().isFailure()) {
                failures.add(slotted(Schema.slotOfFailure(row.position()), Generations.FIXED, row));
            } else {
                others.add(row);
            }
        }
    }

    int detailId() {
        return detailId;
    }

    /** The successes of failures-only mode, which get no slot. */
    List<RecordRow> onlyCounted() {
        return onlyCounted;
    }

    /** The outcomes that a repair logged. They are also among the failures or the successes. */
    List<RecordRow> attempts() {
        return attempts;
    }

    /** The kinds of the rows that are not of the step's usual kind. */
    Set<String> otherKinds() {
        return otherKinds;
    }

    boolean isNew() {
        return isNew;
    }

    List<SlottedRow> failures() {
        return failures;
    }

    /** Reserves the step's next slots for its successes, and returns them in slot order. */
    List<SlottedRow> numberOthers(IntSupplier currentGeneration) {
        if (others.isEmpty()) {
            return List.of();
        }

        session.update(
                "UPDATE ${s}etl_step_log SET last_slot = last_slot + ? WHERE detail_id = ?", others.size(), detailId);
        long first = isNew ? 1 : lastSlot() - others.size() + 1;
        if (!isNew) {
            // Delete what a second connection left from a failed batch. The update above has waited for any batch that
            // was still running.
            session.update("DELETE FROM ${s}etl_record_log WHERE detail_id = ? AND slot >= ?", detailId, first);
        }
        int[] ranks = IntStream.range(0, others.size()).toArray();
        if (others.size() >= SORTED_FROM) {
            int[] order = KeyOrder.of(others);
            for (int rank = 0; rank < order.length; rank++) {
                ranks[order[rank]] = rank;
            }
        }
        int generation = currentGeneration.getAsInt();
        int inGeneration = 0;
        // Visit the rows in their original order, which is also their order in memory.
        SlottedRow[] numbered = new SlottedRow[ranks.length];
        for (int i = 0; i < ranks.length; i++) {
            RecordRow row = others.get(i);
            long slot = first + ranks[i];
            boolean fits = RecordLayout.fitsNarrow(slot, row);
            numbered[ranks[i]] = slotted(slot, fits ? generation : Generations.FIXED, row);
            inGeneration += fits ? 1 : 0;
        }
        if (generation != Generations.FIXED) {
            new Generations(session).add(detailId, isNew, generation, inGeneration);
        }
        return Arrays.asList(numbered);
    }

    private SlottedRow slotted(long slot, int generation, RecordRow row) {
        return new SlottedRow(detailId, slot, generation, row, usualKind.equals(row.kind()) ? null : row.kind());
    }

    private long lastSlot() {
        return session.number("SELECT last_slot FROM ${s}etl_step_log WHERE detail_id = ?", detailId)
                .orElseThrow();
    }
}
