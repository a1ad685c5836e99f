package io.etltrail.boot;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.Names;
import io.etltrail.internal.Notices;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;

/** Looks for unknown settings where Boot does not: in the system properties and the environment variables. */
final class UnknownNames implements BindHandler {

    // A build may pass the version of the dependency on to its tests.
    private static final String PROPERTIES = "etltrail\\.(?!version$).*";
    private static final String VARIABLES = "ETLTRAIL_(?!VERSION$|LIB$|TEST_|DASHBOARD_PASSWORD$).*";

    private final Set<ConfigurationPropertyName> known = new HashSet<>();

    private UnknownNames() {}

    /** A variable only gets a warning, because it may be meant for another program. */
    static void check(ConfigurableEnvironment environment) {
        List<String> properties = unknownIn(
                environment.getPropertySources().get(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME),
                PROPERTIES,
                (name, setting) -> setting.equals(ConfigurationPropertyName.adapt(name, '.')));
        if (!properties.isEmpty()) {
            throw new EtlTrailException("These system properties are not settings of EtlTrail: " + properties + ".");
        }
        List<String> variables = unknownIn(
                environment.getPropertySources().get(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME),
                VARIABLES,
                (name, setting) -> Names.areAlike(name, setting.toString().replaceAll("[\\[\\]]", "")));
        if (!variables.isEmpty()) {
            Notices.warn("These environment variables are not settings of EtlTrail: " + variables + ".");
        }
    }

    /** Binds the source alone, to learn which names the binder asks it for. */
    private static List<String> unknownIn(
            @Nullable PropertySource<?> source, String ours, BiPredicate<String, ConfigurationPropertyName> sets) {
        if (!(source instanceof EnumerablePropertySource<?> listed)) {
            return List.of();
        }
        List<String> names = Stream.of(listed.getPropertyNames())
                .filter(name -> name.matches(ours))
                .toList();
        if (names.isEmpty()) {
            return names;
        }
        UnknownNames handler = new UnknownNames();
        new Binder(ConfigurationPropertySources.from(List.<PropertySource<?>>of(listed)))
                .bind("etltrail", Bindable.of(EtlTrailProperties.class), handler);
        return names.stream()
                .filter(name -> handler.known.stream().noneMatch(setting -> sets.test(name, setting)))
                .sorted()
                .toList();
    }

    @Override
    public <T> Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
        known.add(name);
        return target;
    }

    /** Ignores a value that cannot be bound, because Boot has already checked the values that take effect. */
    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) {
        return null;
    }
}
