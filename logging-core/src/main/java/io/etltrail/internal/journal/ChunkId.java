package io.etltrail.internal.journal;

import io.etltrail.spi.TableUse;
import java.util.List;

/**
 * Identifies pending writes to their framework, which can tell after a crash whether they committed.
 *
 * @param name the framework's name for the chunk
 * @param tables the tables that the transaction has changed, with the step's totals if it commits
 */
public record ChunkId(String name, List<TableUse> tables) {}
