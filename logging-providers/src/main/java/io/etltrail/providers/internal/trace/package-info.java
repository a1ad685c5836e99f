/** The log in JDK Flight Recorder, which is written on the job's own threads. Depends on the SPI and on the package above. */
@NullMarked
package io.etltrail.providers.internal.trace;

import org.jspecify.annotations.NullMarked;
