package io.etltrail.boot;

import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Reports unknown settings without their values. Boot's own report prints each value, which may be a password or a
 * webhook's URL.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class UnknownNamesAnalyzer extends AbstractFailureAnalyzer<UnboundConfigurationPropertiesException> {

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable failure, UnboundConfigurationPropertiesException cause) {
        Set<ConfigurationProperty> unknown = cause.getUnboundProperties();
        ConfigurationPropertyName ours = ConfigurationPropertyName.of("etltrail");
        if (unknown.stream().noneMatch(property -> ours.isAncestorOf(property.getName()))) {
            return null;
        }
        String names = unknown.stream()
                .map(property -> "\n    " + property.getName() + ", from " + property.getOrigin())
                .collect(Collectors.joining());
        return new FailureAnalysis("These are not settings of EtlTrail:\n" + names, "Correct or remove them.", cause);
    }
}
