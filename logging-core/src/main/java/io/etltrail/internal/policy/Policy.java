package io.etltrail.internal.policy;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The record and event settings of every level of the container tree. */
public final class Policy {

    private final Map<Selector, Rules> levels = new LinkedHashMap<>();

    public Rules at(Selector selector) {
        return levels.computeIfAbsent(selector, unused -> new Rules());
    }

    /** As they were set, in that order. */
    public Map<Selector, Rules> levels() {
        return Collections.unmodifiableMap(levels);
    }

    public Rules forJob(String job) {
        Rules all = levels.getOrDefault(Selector.ALL, new Rules());
        return narrow(new Rules(all.records().annotationFirst(), new EventRule().under(all.events())), job, null);
    }

    /** The rules of a flow or step, from those of what holds it. */
    public Rules narrow(Rules inherited, String job, @Nullable String step) {
        for (Selector selector : Selector.naming(job, step)) {
            Rules level = levels.get(selector);
            inherited = level == null ? inherited : inherited.under(level);
        }
        return inherited;
    }
}
