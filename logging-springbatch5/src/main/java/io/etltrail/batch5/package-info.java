/** The listener for Spring Batch 5.2. All else that its users call is in {@code io.etltrail.batch}. */
@NullMarked
package io.etltrail.batch5;

import org.jspecify.annotations.NullMarked;
