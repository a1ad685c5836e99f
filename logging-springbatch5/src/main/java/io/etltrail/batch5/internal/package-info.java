/** Translates the types of Spring Batch 5.2 for the tracking logic, and holds no logic of its own. */
@NullMarked
package io.etltrail.batch5.internal;

import org.jspecify.annotations.NullMarked;
