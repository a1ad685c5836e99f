package io.etltrail.boot;

import io.etltrail.query.LogReader;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Adds the Actuator endpoint where Actuator's own settings expose it. */
@AutoConfiguration(after = EtlTrailAutoConfiguration.class)
@ConditionalOnBean(LogReader.class)
@ConditionalOnClass(
        name = "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
class EndpointAutoConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint
    EtlTrailEndpoint etlTrailEndpoint(LogReader log) {
        return new EtlTrailEndpoint(log.failFast());
    }
}
