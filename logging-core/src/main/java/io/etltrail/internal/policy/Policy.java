package io.etltrail.internal.policy;

import io.etltrail.internal.Names;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The record, event and expectation settings of every level of the container tree. */
public final class Policy {

    private final Map<ScopeSelector, ScopeRules> levels = new LinkedHashMap<>();

    // Which jobs and steps exist is only known as they run.
    private final Set<String> matched = ConcurrentHashMap.newKeySet();
    private final Map<String, String> nearlyMatched = new ConcurrentHashMap<>();

    public ScopeRules at(ScopeSelector selector) {
        return levels.computeIfAbsent(selector, unused -> new ScopeRules());
    }

    /** Returns the settings of each level, in the order in which the levels were first set. */
    public Map<ScopeSelector, ScopeRules> levels() {
        return Collections.unmodifiableMap(levels);
    }

    /** The names of the logs that any level sends its events to. */
    public Set<String> chosenLogs() {
        Set<String> chosen = new TreeSet<>();
        for (ScopeRules rules : levels.values()) {
            chosen.addAll(Objects.requireNonNullElse(rules.events().givenLogs(), Set.of()));
        }
        return chosen;
    }

    public ScopeRules forJob(String job) {
        ScopeRules all = levels.getOrDefault(ScopeSelector.ALL, new ScopeRules());
        return narrow(
                new ScopeRules(
                        all.records().annotationFirst(),
                        new EventRule().overriddenBy(all.events()),
                        all.expect().forAllJobs()),
                job,
                null);
    }

    /** Whether any level has an expectation about row counts, for which a run must keep the counts of its steps. */
    public boolean countsRows() {
        return levels.values().stream().anyMatch(rules -> rules.expect().countsRows());
    }

    /** Returns the rules of a job, flow or step: the inherited rules, overridden by the settings that name it. */
    public ScopeRules narrow(ScopeRules inherited, String job, @Nullable String step) {
        noteName(step == null ? job : step, step != null);
        inherited = step == null ? inherited : inherited.inherited();
        for (ScopeSelector selector : ScopeSelector.naming(job, step)) {
            ScopeRules level = levels.get(selector);
            inherited = level == null ? inherited : inherited.overriddenBy(level);
        }
        return inherited;
    }

    /** Returns a warning for each job or step name in the settings that matched nothing, but resembles one that ran. */
    public List<String> likelyTypos() {
        return nearlyMatched.entrySet().stream()
                .filter(each -> !matched.contains(each.getKey()))
                .map(each -> "The settings for '" + each.getKey() + "' were not used. Did you mean '" + each.getValue()
                        + "'?")
                .toList();
    }

    private void noteName(String name, boolean ofStep) {
        for (ScopeSelector selector : levels.keySet()) {
            String set = ofStep ? selector.step() : selector.job();
            if (name.equals(set)) {
                matched.add(name);
            } else if (set != null
                    && (Names.areAlike(set, name) || Names.isNearMiss(set, name))
                    && !set.replaceAll("\\d", "").equals(name.replaceAll("\\d", ""))) {
                nearlyMatched.put(set, name);
            }
        }
    }
}
