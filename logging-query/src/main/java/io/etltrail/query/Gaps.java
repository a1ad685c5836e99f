package io.etltrail.query;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reasons why an answer may be missing some records.
 *
 * @param incompleteRuns the master ids of the runs whose log is incomplete, highest first
 * @param purgedUntil the end of the latest run whose records have been partly or wholly purged, or null if there is
 *     none
 */
public record Gaps(List<Integer> incompleteRuns, @Nullable Instant purgedUntil) {}
