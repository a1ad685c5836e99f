/** A partitioned job, on threads or in a second JVM. Either way the partitions are steps of one run. */
@NullMarked
package io.etltrail.samples.partitioned;

import org.jspecify.annotations.NullMarked;
