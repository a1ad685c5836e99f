package io.etltrail.internal.template;

import io.etltrail.LoggingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Converts the logging settings of a .dtsx package: the package becomes a job, and its containers and tasks steps. */
final class SsisPackage {

    private final Notes notes;
    private final SsisLogs logs;
    private final Element job;

    /** For each name, the settings of the first container that has it. */
    private final Map<String, String> seen = new HashMap<>();

    private SsisPackage(Notes notes, SsisLogs logs, Element job) {
        this.notes = notes;
        this.logs = logs;
        this.job = job;
    }

    static Element convert(Element dtsx, Notes notes) {
        Element root = dtsx.derive("template");
        SsisLogs logs = new SsisLogs(dtsx, root, notes);
        SsisPackage converter = new SsisPackage(notes, logs, root.add("job").set("name", nameOf(dtsx)));
        converter
                .events(dtsx)
                .ifPresentOrElse(
                        converter.job::add,
                        () -> notes.add(
                                dtsx.placed(
                                        "The package leaves logging to its caller, so the job gets the settings for all jobs.")));
        converter.inside(dtsx, false);
        return root;
    }

    private void inside(Element container, boolean inHandler) {
        for (Element task : Dts.members(container, "Executable")) {
            if (inHandler) {
                noteHandler(task);
            } else {
                step(task);
            }
            inside(task, inHandler);
        }
        for (Element handler : Dts.members(container, "EventHandler")) {
            noteHandler(handler);
            inside(handler, true);
        }
    }

    private void step(Element task) {
        String name = nameOf(task);
        Optional<Element> events = events(task);
        String settings = events.map(own -> XmlOutput.of(own, notes)).orElse("");
        String first = seen.putIfAbsent(name, settings);
        if (first == null) {
            events.ifPresent(
                    own -> job.add(task.derive("step")).set("name", name).add(own));
        } else if (!first.equals(settings)) {
            notes.add(task.placed("A second container is named " + Element.quoted(name)
                    + " and logs differently. Steps are found by name, so it gets the settings of the first."));
        }
    }

    private void noteHandler(Element part) {
        if (part.single("LoggingOptions")
                .filter(options -> mode(options) != LoggingMode.USE_PARENT_SETTING)
                .isPresent()) {
            notes.add(part.placed("Logging that is set inside an event handler is not carried over."));
        }
    }

    /** Nothing for a container that inherits: SSIS keeps its old choices in the file, and ignores them. */
    private Optional<Element> events(Element container) {
        return container
                .single("LoggingOptions")
                .filter(options -> mode(options) != LoggingMode.USE_PARENT_SETTING)
                .map(options -> {
                    Element events = options.derive("events").set("mode", Values.spelt(mode(options)));
                    if (mode(options) == LoggingMode.ENABLED) {
                        events.set("logs", logs.chosenBy(options, nameOf(container)));
                        SsisFilter.convert(options, events, notes);
                    }
                    return events;
                });
    }

    private static LoggingMode mode(Element options) {
        String mode = Dts.value(options, "LoggingMode");
        return switch (mode) {
            case "", "0" -> LoggingMode.USE_PARENT_SETTING;
            case "1" -> LoggingMode.ENABLED;
            case "2" -> LoggingMode.DISABLED;
            default -> throw options.mistake("LoggingMode must be 0, 1 or 2, not " + Element.quoted(mode) + ".");
        };
    }

    private static String nameOf(Element container) {
        String name = Dts.value(container, "ObjectName");
        if (name.isEmpty()) {
            throw container.mistake("This container of the package has no ObjectName.");
        }
        return name;
    }
}
