/**
 * The interface through which the starter and the public classes use the tracking, whichever version of Spring Batch is
 * present.
 */
@NullMarked
package io.etltrail.batch.internal;

import org.jspecify.annotations.NullMarked;
