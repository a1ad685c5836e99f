package io.etltrail.spi;

import java.util.Set;

/** A kind of log that settings can name. Found through {@link java.util.ServiceLoader}. */
public interface LogType {

    /** The word by which settings name it, in lower case. */
    String name();

    /** The names of its settings, in lower case with hyphens. Any other is refused. */
    Set<String> settings();

    /**
     * Checks the settings without touching the destination.
     *
     * @throws io.etltrail.EtlTrailException if they are wrong
     */
    LogProvider create(LogSettings settings);
}
