package io.etltrail.micrometer.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Keeps one value for each name up to a limit, beyond which all new names share one value. Otherwise, names that
 * contain an id would fill the memory and the monitoring system.
 */
final class CappedMap<T> {

    private static final String OTHER = "(other)";

    private final Map<String, T> values = new HashMap<>();
    private final int limit;
    private final Function<String, T> factory;

    CappedMap(int limit, Function<String, T> factory) {
        this.limit = limit;
        this.factory = factory;
    }

    synchronized T get(String name) {
        return values.computeIfAbsent(values.size() < limit || values.containsKey(name) ? name : OTHER, factory);
    }
}
