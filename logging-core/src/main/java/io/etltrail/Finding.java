package io.etltrail;

import org.jspecify.annotations.Nullable;

/**
 * The result of one check of the settings, the home or the store.
 *
 * @param mend the step that mends it, or null if nothing is wrong
 */
public record Finding(String topic, String state, @Nullable String mend) {

    public static Finding fine(String topic, String state) {
        return new Finding(topic, state, null);
    }
}
