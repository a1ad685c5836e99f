package io.etltrail.internal.template;

import io.etltrail.EventLevel;
import io.etltrail.EventProperty;
import io.etltrail.EventSettings;
import io.etltrail.ExpectSettings;
import io.etltrail.LoggingMode;
import io.etltrail.OnBreach;
import io.etltrail.Operation;
import io.etltrail.RecordSettings;
import io.etltrail.internal.Text;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reads the {@code <events>}, {@code <records>} and {@code <expect>} of one container. */
final class RuleReader {

    private RuleReader() {}

    static void events(XmlElement events, EventSettings settings, AppliedTemplates origins) {
        events.allow(List.of("mode", "level", "logs", "watch"), List.of("event", "without"));
        events.optional("mode")
                .ifPresent(typed -> settings.mode(TemplateValues.choice(events, "mode", typed, LoggingMode.class)));
        events.optional("level")
                .ifPresent(typed -> settings.level(TemplateValues.choice(events, "level", typed, EventLevel.class)));
        events.optional("watch")
                .map(TemplateValues::list)
                .ifPresent(keys -> settings.watch(keys.toArray(String[]::new)));
        events.optional("logs").map(TemplateValues::list).ifPresent(logs -> {
            logs.forEach(log -> origins.chose(log, events));
            settings.logs(logs.toArray(String[]::new));
        });
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        // In this order whatever the file's, because the builder's first call decides about the events not named.
        for (XmlElement event : events.all("event")) {
            event.allow(List.of("name", "properties", "custom"), List.of());
            settings.event(name(event, seen), properties(event));
        }
        for (XmlElement without : events.all("without")) {
            without.allow(List.of("name", "custom"), List.of());
            settings.without(name(without, seen));
        }
    }

    static void records(XmlElement records, RecordSettings settings) {
        records.allow(
                List.of(
                        "key",
                        "kind",
                        "attributes",
                        "totals",
                        "operation",
                        "failures-only",
                        "transactional",
                        "keep-failed"),
                List.of());
        records.optional("key")
                .map(key -> property(records, key))
                .ifPresent(key -> records.here(() -> settings.key(key)));
        records.optional("kind").ifPresent(kind -> records.here(() -> settings.kind(kind)));
        records.optional("attributes")
                .ifPresent(typed -> settings.attributes(TemplateValues.list(typed).stream()
                        .map(name -> property(records, name))
                        .toArray(String[]::new)));
        records.optional("totals")
                .ifPresent(typed -> settings.totals(TemplateValues.list(typed).stream()
                        .map(name -> property(records, name))
                        .toArray(String[]::new)));
        records.optional("operation")
                .ifPresent(typed ->
                        settings.operation(TemplateValues.choice(records, "operation", typed, Operation.class)));
        records.optional("failures-only")
                .ifPresent(typed -> settings.failuresOnly(TemplateValues.bool(records, typed)));
        records.optional("keep-failed").ifPresent(typed -> settings.keepFailed(TemplateValues.bool(records, typed)));
        records.optional("transactional")
                .ifPresent(typed -> settings.transactional(TemplateValues.bool(records, typed)));
    }

    static void expect(XmlElement expect, ExpectSettings settings) {
        expect.allow(
                List.of("min-rows", "max-reject-percent", "percent-from-rows", "new-input", "on-breach"), List.of());
        expect.optional("min-rows").ifPresent(typed -> settings.minRows(TemplateValues.rows(expect, typed)));
        expect.optional("max-reject-percent")
                .map(typed -> TemplateValues.percent(expect, typed))
                .ifPresent(percent -> expect.here(() -> settings.maxRejectPercent(percent)));
        expect.optional("percent-from-rows")
                .ifPresent(typed -> settings.percentFromRows(TemplateValues.rows(expect, typed)));
        expect.optional("new-input").ifPresent(typed -> settings.newInput(TemplateValues.bool(expect, typed)));
        expect.optional("on-breach")
                .ifPresent(typed -> settings.onBreach(TemplateValues.choice(expect, "action", typed, OnBreach.class)));
    }

    private static String name(XmlElement event, Set<String> seen) {
        String typed = event.required("name");
        if (!seen.add(typed)) {
            throw event.mistake("The event " + XmlElement.quoted(typed) + " is named twice. Keep one.");
        }
        return TemplateValues.bool(event, event.optional("custom").orElse("false"))
                ? typed
                : event.here(() -> EventNames.checked(typed, "add custom=\"true\""));
    }

    private static Set<EventProperty> properties(XmlElement event) {
        return event.optional("properties")
                .map(typed -> TemplateValues.list(typed).stream()
                        .map(name -> TemplateValues.choice(event, "property", name, EventProperty.class))
                        .collect(Collectors.toSet()))
                .orElse(EnumSet.allOf(EventProperty.class));
    }

    /** Limits the length of a property path, because each dot in it costs a level of recursion. */
    private static String property(XmlElement records, String path) {
        if (path.length() > Text.NAME_LIMIT) {
            throw records.mistake("The name of a property cannot be longer than " + Text.NAME_LIMIT + " characters.");
        }
        return path;
    }
}
