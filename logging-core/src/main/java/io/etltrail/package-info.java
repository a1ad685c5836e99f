/**
 * The Java API and the model: runs, steps, counts, events and record outcomes. Only {@link io.etltrail.EtlTrail}, its
 * builders and {@link io.etltrail.Template} reach into the internal packages.
 */
@NullMarked
package io.etltrail;

import org.jspecify.annotations.NullMarked;
