/**
 * Moves entries from journals to providers: one thread for each log, with retries, and the wait at exit. Depends on
 * the journal and the SPI.
 */
@NullMarked
package io.etltrail.internal.delivery;

import org.jspecify.annotations.NullMarked;
