/**
 * The public API for querying the log: {@link io.etltrail.query.LogReader} and its result types. The commands and the
 * dashboard read through it. It depends on the store's SQL and on the core's model.
 */
@NullMarked
package io.etltrail.query;

import org.jspecify.annotations.NullMarked;
