package io.etltrail.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of {@link Results}.
 *
 * @param next where the next page starts, as text that is safe in a link; null on the last page
 */
public record Page<T>(List<T> items, @Nullable String next) {}
