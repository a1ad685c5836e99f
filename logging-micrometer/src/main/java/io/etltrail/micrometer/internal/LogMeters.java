package io.etltrail.micrometer.internal;

import io.etltrail.Health;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The lag and the losses of each log of this process. */
public final class LogMeters {

    private LogMeters() {}

    public static void register(MeterRegistry registry, Supplier<Health> health) {
        for (Health.Log each : health.get().logs()) {
            String name = each.name();
            // The gauge holds the supplier strongly, and so keeps it for the counter, which does not.
            Gauge.builder(
                            "etl.log.lag",
                            () -> of(health.get(), name, log -> log.lag().toMillis() / 1000.0))
                    .baseUnit(Gauges.SECONDS)
                    .tag("log", name)
                    .register(registry);
            FunctionCounter.builder("etl.log.dropped", health, current -> dropped(current.get(), name))
                    .tag("log", name)
                    .register(registry);
        }
    }

    /** What never reached the journal is missing from every log. */
    private static double dropped(Health health, String name) {
        return health.lostEntries() + of(health, name, log -> (double) log.dropped());
    }

    private static double of(Health health, String name, ToDoubleFunction<Health.Log> value) {
        return health.logs().stream()
                .filter(log -> log.name().equals(name))
                .mapToDouble(value)
                .sum();
    }
}
