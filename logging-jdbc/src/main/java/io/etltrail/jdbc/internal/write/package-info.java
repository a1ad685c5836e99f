/** Writes batches of entries into the store, each exactly once. Depends on {@code sql} and {@code resolve}. */
@NullMarked
package io.etltrail.jdbc.internal.write;

import org.jspecify.annotations.NullMarked;
