/** Translates the types of Spring Batch 6 for the tracking logic, and holds no logic of its own. */
@NullMarked
package io.etltrail.batch.internal.batch6;

import org.jspecify.annotations.NullMarked;
