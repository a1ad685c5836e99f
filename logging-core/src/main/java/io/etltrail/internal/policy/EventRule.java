package io.etltrail.internal.policy;

import io.etltrail.EventLevel;
import io.etltrail.EventProperty;
import io.etltrail.EventSettings;
import io.etltrail.LoggingMode;
import io.etltrail.spi.EventEntry;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The event settings of one container, or those that apply to it once it has inherited the rest. */
public final class EventRule implements EventSettings {

    private static final Set<EventProperty> ALL = Collections.unmodifiableSet(EnumSet.allOf(EventProperty.class));

    private @Nullable LoggingMode mode;
    private @Nullable Set<String> logs;
    private @Nullable List<String> watched;
    private @Nullable Selection selection;

    /**
     * Which events are logged.
     *
     * @param others whether the events that it does not name are logged, with all their properties
     * @param named the properties of each named event, or nothing for one that is left out
     */
    public record Selection(boolean others, Map<String, Optional<Set<EventProperty>>> named) {

        Selection(boolean others) {
            this(others, new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
        }
    }

    @Override
    public EventSettings mode(LoggingMode newMode) {
        mode = newMode;
        return this;
    }

    @Override
    public EventSettings logs(String... names) {
        logs = Stream.of(names).map(String::strip).collect(Collectors.toUnmodifiableSet());
        return this;
    }

    @Override
    public EventSettings level(EventLevel level) {
        selection = new Selection(level == EventLevel.BASIC || level == EventLevel.VERBOSE);
        if (level == EventLevel.BASIC) {
            without(EventEntry.PROGRESS).without(EventEntry.VARIABLE_CHANGED);
        } else if (level != EventLevel.VERBOSE) {
            event(EventEntry.ERROR).event(EventEntry.TASK_FAILED);
        }
        if (level == EventLevel.PERFORMANCE) {
            event(EventEntry.WARNING)
                    .event(EventEntry.PRE_EXECUTE)
                    .event(EventEntry.POST_EXECUTE)
                    .event(EventEntry.PROGRESS);
        }
        return this;
    }

    @Override
    public EventSettings event(String name) {
        return event(name, ALL);
    }

    @Override
    public EventSettings event(String name, Set<EventProperty> properties) {
        return select(name, Optional.of(Set.copyOf(properties)));
    }

    @Override
    public EventSettings without(String name) {
        return select(name, Optional.empty());
    }

    @Override
    public EventSettings watch(String... keys) {
        watched = Stream.of(keys).map(String::strip).toList();
        return this;
    }

    // These return what was set at this level. Null means that the setting is inherited.

    public @Nullable LoggingMode givenMode() {
        return mode;
    }

    public @Nullable Set<String> givenLogs() {
        return logs;
    }

    public @Nullable Selection givenSelection() {
        return selection;
    }

    public @Nullable List<String> givenWatches() {
        return watched;
    }

    /** The event's properties, or null if it is not logged. */
    public @Nullable Set<EventProperty> propertiesOf(String event) {
        if (mode == LoggingMode.DISABLED || (logs != null && logs.isEmpty())) {
            return null;
        }
        if (selection == null) {
            return ALL;
        }
        Optional<Set<EventProperty>> named = selection.named().get(event);
        return named != null ? named.orElse(null) : selection.others() ? ALL : null;
    }

    /** Returns the settings that apply to an inner container, which inherits from this one. */
    EventRule overriddenBy(EventRule inner) {
        boolean inherits = inner.mode == LoggingMode.USE_PARENT_SETTING
                || (inner.mode == null && inner.logs == null && inner.selection == null);
        EventRule rule = new EventRule();
        rule.mode = inherits ? mode : inner.mode;
        rule.logs = inherits || inner.logs == null ? logs : inner.logs;
        rule.selection = inherits || inner.selection == null ? selection : inner.selection;
        rule.watched = inner.watched == null ? watched : inner.watched;
        return rule;
    }

    private EventSettings select(String name, Optional<Set<EventProperty>> properties) {
        if (selection == null) {
            selection = new Selection(properties.isEmpty());
        }
        selection.named().put(name.strip(), properties);
        return this;
    }
}
