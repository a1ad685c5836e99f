/**
 * Decides the one outcome of each record, from the framework's callbacks and the database's answers;
 * {@link io.etltrail.internal.records.ChunkTracker} is the state machine. It logs through {@code scope}, and learns of
 * statements from {@code watch}.
 */
@NullMarked
package io.etltrail.internal.records;

import org.jspecify.annotations.NullMarked;
