package io.etltrail.jdbc.internal.write;

import io.etltrail.spi.RecordRow;
import org.jspecify.annotations.Nullable;

/**
 * A record's row with its place. {@link Slots} says what a slot is.
 *
 * @param ownKind null if the record is of its step's usual kind
 */
record SlottedRow(
        int detailId,
        long slot,
        int generation,
        RecordRow row,
        @Nullable String ownKind) {}
