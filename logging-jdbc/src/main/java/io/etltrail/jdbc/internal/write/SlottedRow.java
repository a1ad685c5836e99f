package io.etltrail.jdbc.internal.write;

import io.etltrail.spi.RecordRow;

/** A record's row with its primary key. {@link Slots} says what a slot is. */
record SlottedRow(int detailId, long slot, RecordRow row) {}
