/**
 * Decides what may be written: keys and attributes of items, and text without secrets or row contents. Depends on the
 * model and the SPI's entries.
 */
@NullMarked
package io.etltrail.internal.policy;

import org.jspecify.annotations.NullMarked;
