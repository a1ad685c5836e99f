package io.etltrail.internal.policy;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The record settings of every level. */
public final class RecordRules {

    private final Map<Selector, RecordRule> levels = new HashMap<>();

    public RecordRule at(Selector selector) {
        return levels.computeIfAbsent(selector, unused -> new RecordRule());
    }

    public RecordRule forJob(String job) {
        return narrow(levels.getOrDefault(Selector.ALL, new RecordRule()).annotationFirst(), job, null);
    }

    /** The rule of a step, from that of the run or step that holds it. */
    public RecordRule narrow(RecordRule inherited, String job, @Nullable String step) {
        for (Selector selector : Selector.naming(job, step)) {
            RecordRule level = levels.get(selector);
            inherited = level == null ? inherited : inherited.under(level);
        }
        return inherited;
    }
}
