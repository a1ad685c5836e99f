/** The logs that hand events to another logging system: syslog, Windows and SLF4J. Depends on the SPI and on the package above. */
@NullMarked
package io.etltrail.providers.internal.system;

import org.jspecify.annotations.NullMarked;
