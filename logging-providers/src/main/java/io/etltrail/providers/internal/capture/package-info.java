/** Listens to the application's Logback or Log4j 2, for the setting {@code capture}. Each is loaded only if it is there. */
@NullMarked
package io.etltrail.providers.internal.capture;

import org.jspecify.annotations.NullMarked;
