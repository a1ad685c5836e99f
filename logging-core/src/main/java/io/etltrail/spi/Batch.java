package io.etltrail.spi;

import java.util.List;
import java.util.UUID;

/**
 * The entries between two positions of a journal, in order.
 *
 * @param journal the journal's id; each start of a process has its own
 * @param from where the previous batch ended, or 0
 * @param to where this one ends
 */
public record Batch(UUID journal, long from, long to, List<Entry> entries) {}
