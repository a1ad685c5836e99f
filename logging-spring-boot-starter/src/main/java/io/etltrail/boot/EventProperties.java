package io.etltrail.boot;

import static io.etltrail.boot.EtlTrailProperties.names;

import io.etltrail.EventLevel;
import io.etltrail.EventProperty;
import io.etltrail.EventSettings;
import io.etltrail.LoggingMode;
import io.etltrail.internal.template.EventNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Which events a job, flow or step logs, and where.
 *
 * @param mode Whether to log events. Choosing logs or events enables it; otherwise it is as in the container around.
 * @param level Ready selection of events.
 * @param logs Names of the logs that get the events. The store is "store". Defaults to all.
 * @param include Events to add to the level. Without a level, only these are logged.
 * @param exclude Events to leave out.
 * @param properties Properties to keep, by event. Naming an event here includes it.
 * @param watch Keys of the execution contexts whose changes raise OnVariableValueChanged.
 * @param custom Events of your own whose names look like misspelt events of SSIS.
 */
record EventProperties(
        @Nullable LoggingMode mode,
        @Nullable EventLevel level,
        @Nullable List<String> logs,
        @DefaultValue List<String> include,
        @DefaultValue List<String> exclude,
        @DefaultValue Map<String, Set<EventProperty>> properties,
        @Nullable List<String> watch,
        @DefaultValue List<String> custom) {

    void applyTo(EventSettings settings) {
        if (mode != null) {
            settings.mode(mode);
        }
        if (level != null) {
            settings.level(level);
        }
        // An empty placeholder must not turn all logs off.
        if (logs != null && names(logs).length > 0) {
            settings.logs(names(logs));
        }
        if (watch != null) {
            settings.watch(names(watch));
        }
        Stream.of(names(include)).map(this::checked).forEach(settings::event);
        properties.forEach((event, kept) -> settings.event(checked(event), kept));
        Stream.of(names(exclude)).map(this::checked).forEach(settings::without);
    }

    private String checked(String event) {
        return Stream.of(names(custom)).anyMatch(event::equalsIgnoreCase)
                ? event
                : EventNames.checked(event, "list it in the events.custom beside this setting");
    }
}
