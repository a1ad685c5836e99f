/** What the kinds of log share: reading their settings, and the fields of entries. Depends on the SPI. */
@NullMarked
package io.etltrail.providers.internal;

import org.jspecify.annotations.NullMarked;
