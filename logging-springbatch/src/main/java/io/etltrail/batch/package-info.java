/**
 * What users of Spring Batch call. {@link io.etltrail.batch.EtlTrailListener} is for Spring Batch 6; the rest has no
 * Batch type in it, and serves 5.2 as well.
 */
@NullMarked
package io.etltrail.batch;

import org.jspecify.annotations.NullMarked;
