package io.etltrail.boot;

import io.etltrail.EtlTrail;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The indicator is always UP: a fault of the log must not get the application restarted. Its details tell the rest. */
@AutoConfiguration
@ConditionalOnProperty(name = "management.health.etltrail.enabled", matchIfMissing = true)
class HealthAutoConfiguration {

    HealthAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    static class Boot4 {

        @Bean
        HealthIndicator etltrailHealthIndicator(EtlTrail trail) {
            HealthDetails details = new HealthDetails(trail);
            return () -> Health.up().withDetails(details.now()).build();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    static class Boot3 {

        @Bean
        org.springframework.boot.actuate.health.HealthIndicator etltrailHealthIndicator(EtlTrail trail) {
            HealthDetails details = new HealthDetails(trail);
            return () -> org.springframework.boot.actuate.health.Health.up()
                    .withDetails(details.now())
                    .build();
        }
    }
}
