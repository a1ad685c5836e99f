package io.etltrail.internal.setup;

import io.etltrail.EtlTrailException;
import io.etltrail.spi.LogProvider;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A named log beside the store: a type with its settings, or a provider that the application made. Every type has the
 * setting {@code description}.
 */
public record LogDefinition(
        String name,
        String type,
        Map<String, String> settings,
        @Nullable LogProvider provider) {

    public LogDefinition {
        // The journal names files after it.
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")) {
            throw new EtlTrailException("The name of the log '" + name
                    + "' must be 1 to 64 letters, digits, dots, hyphens or underscores.");
        }
    }
}
