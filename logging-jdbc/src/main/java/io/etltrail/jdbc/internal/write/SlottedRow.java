package io.etltrail.jdbc.internal.write;

import io.etltrail.spi.RecordRow;
import org.jspecify.annotations.Nullable;

/**
 * A record's row with its step, slot and generation. {@link Slots} explains slots.
 *
 * @param ownKind null if the record is of its step's usual kind
 */
record SlottedRow(
        int detailId,
        long slot,
        int generation,
        RecordRow row,
        @Nullable String ownKind) {}
