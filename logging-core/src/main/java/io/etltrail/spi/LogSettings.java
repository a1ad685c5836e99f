package io.etltrail.spi;

import io.etltrail.EtlTrailException;
import java.util.Map;

/**
 * The settings of one named log.
 *
 * @param application the name of the application that logs
 * @param store for a log that goes into the store's database or the home
 */
public record LogSettings(String name, Map<String, String> values, String application, StoreSettings store) {

    public String required(String setting) {
        String value = values.get(setting);
        if (value == null || value.isBlank()) {
            throw mistake("needs the setting '" + setting + "'");
        }
        return value;
    }

    /** An error that names the log. */
    public EtlTrailException mistake(String what) {
        return new EtlTrailException("The log '" + name + "' " + what + ".");
    }

    @Override
    public String toString() {
        return "LogSettings[name=" + name + "]"; // A value may be a secret.
    }
}
