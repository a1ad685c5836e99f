package io.etltrail.internal.setup;

import io.etltrail.internal.scope.Engine;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;

/** Lets our integrations reach the engine behind an {@code EtlTrail}, without a public method for it. */
public final class Engines {

    private static final Map<Object, Engine> BY_TRAIL = Collections.synchronizedMap(new WeakHashMap<>());

    private Engines() {}

    public static void register(Object trail, Engine engine) {
        BY_TRAIL.put(trail, engine);
    }

    public static Engine of(Object trail) {
        return Objects.requireNonNull(BY_TRAIL.get(trail));
    }
}
