package io.etltrail.internal.template;

import io.etltrail.EventLevel;
import io.etltrail.EventProperty;
import io.etltrail.OnBreach;
import io.etltrail.Operation;
import io.etltrail.internal.policy.EventRule;
import io.etltrail.internal.policy.ExpectRule;
import io.etltrail.internal.policy.RecordRule;
import io.etltrail.internal.policy.ScopeRules;
import io.etltrail.internal.policy.ScopeSelector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the {@code <events>}, {@code <records>} and {@code <expect>} of one container. */
final class RuleWriter {

    private static final Set<EventProperty> ALL = Set.of(EventProperty.values());

    private final XmlElement root;
    private final String container;
    private final TemplateNotes notes;

    RuleWriter(XmlElement root, ScopeSelector selector, TemplateNotes notes) {
        this.root = root;
        this.notes = notes;
        String job = selector.job() == null ? "all jobs" : "the job '" + selector.job() + "'";
        container = selector.step() == null ? job : "the step '" + selector.step() + "' of " + job;
    }

    List<XmlElement> elements(ScopeRules rules) {
        return Stream.of(events(rules.events()), records(rules.records()), expect(rules.expect()))
                .filter(element -> !element.attributes.isEmpty() || !element.children.isEmpty())
                .toList();
    }

    /** An {@code <event>}, or a {@code <without>} if there are no properties to keep. */
    static XmlElement event(XmlElement at, String name, Optional<Set<EventProperty>> properties) {
        return at.derive(properties.isPresent() ? "event" : "without")
                .set("name", EventNames.spelt(name))
                .set(
                        "properties",
                        properties
                                .filter(kept -> !kept.equals(ALL))
                                .map(TemplateValues::spelt)
                                .orElse(null))
                .set("custom", EventNames.hint(name).isPresent() ? true : null);
    }

    private XmlElement events(EventRule rule) {
        XmlElement events = root.derive("events");
        Optional.ofNullable(rule.givenMode()).ifPresent(mode -> events.set("mode", TemplateValues.spelt(mode)));
        Optional.ofNullable(rule.givenSelection()).map(this::shortest).ifPresent(shortest -> {
            events.attributes.putAll(shortest.attributes);
            events.children.addAll(shortest.children);
        });
        Set<String> logs = rule.givenLogs();
        return events.set("logs", list(logs == null ? null : new TreeSet<>(logs)))
                .set("watch", list(rule.givenWatches()));
    }

    /** A rule does not remember its level, so this chooses the level that needs the fewest extra elements. */
    private XmlElement shortest(EventRule.Selection selection) {
        List<XmlElement> ways = new ArrayList<>();
        for (EventLevel level : EventLevel.values()) {
            EventRule base = new EventRule();
            base.level(level);
            EventRule.Selection ready = Objects.requireNonNull(base.givenSelection());
            if (ready.others() == selection.others()) {
                ways.add(difference(ready, selection).set("level", TemplateValues.spelt(level)));
            }
        }
        XmlElement listed = difference(new EventRule.Selection(false, Map.of()), selection);
        if (!selection.others() && !listed.children.isEmpty()) {
            ways.add(0, listed);
        }
        return ways.stream()
                .min(Comparator.comparingInt(
                        way -> way.children.size() + way.all("without").size()))
                .orElseThrow();
    }

    private XmlElement difference(EventRule.Selection base, EventRule.Selection wanted) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(base.named().keySet());
        names.addAll(wanted.named().keySet());
        XmlElement events = root.derive("events");
        names.stream()
                .filter(name -> !kept(base, name).equals(kept(wanted, name)))
                .forEach(name -> events.add(event(root, name, kept(wanted, name))));
        return events;
    }

    private static Optional<Set<EventProperty>> kept(EventRule.Selection selection, String event) {
        return selection.named().getOrDefault(event, selection.others() ? Optional.of(ALL) : Optional.empty());
    }

    private XmlElement records(RecordRule rule) {
        if (rule.keyName() != null && rule.givenKey() == null) {
            notes.add("The record key of " + container + " is a function, and is not saved. Set it in code.");
        }
        if (rule.hasClassifier()) {
            notes.add("The operation of " + container + " is a function, and is not saved. Set it in code.");
        }
        Operation operation = rule.declaredOperation();
        return root.derive("records")
                .set("key", rule.givenKey())
                .set("kind", rule.givenKind())
                .set("attributes", list(rule.givenAttributes()))
                .set("totals", list(rule.givenTotals()))
                .set("operation", operation == null ? null : TemplateValues.spelt(operation))
                .set("failures-only", rule.givenFailuresOnly())
                .set("transactional", rule.givenTransactional())
                .set("keep-failed", rule.givenKeepFailed());
    }

    private XmlElement expect(ExpectRule rule) {
        BigDecimal percent = rule.givenMaxRejectPercent();
        OnBreach action = rule.givenOnBreach();
        return root.derive("expect")
                .set("min-rows", rule.givenMinRows())
                .set("max-reject-percent", percent == null ? null : percent.toPlainString())
                .set("percent-from-rows", rule.givenPercentFromRows())
                .set("new-input", rule.givenNewInput())
                .set("on-breach", action == null ? null : TemplateValues.spelt(action));
    }

    private @Nullable String list(@Nullable Collection<String> names) {
        if (names == null) {
            return null;
        }
        List<String> saved = new ArrayList<>();
        for (String name : names) {
            if (name.contains(",")) {
                notes.add("The name '" + name + "' in the settings of " + container
                        + " holds a comma, and is not saved. Set it in code.");
            } else {
                saved.add(name);
            }
        }
        return String.join(", ", saved);
    }
}
