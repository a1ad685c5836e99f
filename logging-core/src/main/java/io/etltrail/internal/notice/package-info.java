/**
 * The settings of notices, and what the runtime asks of {@code logging-query}, which sends them. Depends on the SPI.
 */
@NullMarked
package io.etltrail.internal.notice;

import org.jspecify.annotations.NullMarked;
