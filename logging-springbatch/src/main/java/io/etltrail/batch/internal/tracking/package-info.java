/**
 * Follows jobs, steps and items through Spring Batch, for every version and both engines. It names no Batch type: a
 * {@link io.etltrail.batch.internal.tracking.Binding} supplies the listeners, and what differs only by its package is
 * reached by name.
 */
@NullMarked
package io.etltrail.batch.internal.tracking;

import org.jspecify.annotations.NullMarked;
