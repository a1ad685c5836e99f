package io.etltrail;

import java.util.Set;

/**
 * Which events a job, flow or step logs, and where. Choosing logs or events enables it, unless a mode is given; what it
 * does not choose, it inherits. Event names are compared without regard to letter case.
 */
public interface EventSettings {

    EventSettings mode(LoggingMode mode);

    /** Names the logs that get its events. The store is {@code "store"}. The default is all logs. */
    EventSettings logs(String... names);

    /** Selects the events of a level, in place of any selected before. */
    EventSettings level(EventLevel level);

    /** Selects an event with all its properties. Without a level, only the events named so are logged. */
    EventSettings event(String name);

    /** Selects an event with just these properties. */
    EventSettings event(String name, Set<EventProperty> properties);

    /** Leaves an event out. Without a level, all others are logged. */
    EventSettings without(String name);

    /** In Spring Batch, names the keys of the execution contexts whose changes raise OnVariableValueChanged. */
    EventSettings watch(String... keys);
}
