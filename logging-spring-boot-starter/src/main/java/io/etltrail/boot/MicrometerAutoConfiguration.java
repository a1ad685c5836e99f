package io.etltrail.boot;

import io.etltrail.micrometer.MicrometerObserver;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Gives the trail the application's registries, if it has any. */
@AutoConfiguration
@ConditionalOnClass({MeterRegistry.class, MicrometerObserver.class})
class MicrometerAutoConfiguration {

    // ObjectProviders are used instead of bean conditions, which would have to be ordered after the registries'
    // auto-configurations. Those have different names in Boot 3.5 and 4.
    @Bean
    EtlTrailCustomizer etlTrailMicrometer(
            ObjectProvider<MeterRegistry> meterBeans, ObjectProvider<ObservationRegistry> observationBeans) {
        return builder -> {
            MeterRegistry meters = meterBeans.getIfUnique();
            ObservationRegistry observations = observationBeans.getIfUnique();
            if (meters != null) {
                builder.observer(
                        MicrometerObserver.of(meters, observations == null ? ObservationRegistry.NOOP : observations));
            } else if (observations != null) {
                builder.observer(MicrometerObserver.spansOnly(observations));
            }
        };
    }
}
