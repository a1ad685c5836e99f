package io.etltrail.jdbc.internal.resolve;

import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of the records that one step has logged. They are stored with the step, since its successes may be too many
 * to search, may have been purged, or may only have been counted.
 */
public final class StepKinds {
    private static final String SEPARATOR = "\n";

    private final String usual;
    private final Set<String> all;
    private final boolean hasSeveralClasses;

    /** The step's name is the kind of its records that have no class. */
    StepKinds(String name, @Nullable String usualKind, Set<String> others) {
        usual = Objects.requireNonNullElse(usualKind, name);
        all = new HashSet<>(others);
        all.add(usual);
        hasSeveralClasses = all.size() - (all.contains(name) ? 1 : 0) > 1;
    }

    /** Reads a row of etl_step_log. */
    static StepKinds of(ResultRow step, String name) {
        return new StepKinds(name, step.optionalText("record_kind"), othersIn(step));
    }

    /** Stores that a step has logged these kinds besides its usual one, within the caller's transaction. */
    public static void add(Session session, int detailId, Set<String> kinds) {
        if (kinds.isEmpty()) {
            return;
        }
        Set<String> stored = session.first(
                        "SELECT other_kinds FROM ${s}etl_step_log WHERE detail_id = ?", StepKinds::othersIn, detailId)
                .orElseThrow();
        if (stored.addAll(kinds)) {
            session.update(
                    "UPDATE ${s}etl_step_log SET other_kinds = ? WHERE detail_id = ?",
                    String.join(SEPARATOR, stored),
                    detailId);
        }
    }

    private static Set<String> othersIn(ResultRow step) {
        String stored = step.optionalText("other_kinds");
        return stored == null ? new TreeSet<>() : new TreeSet<>(Arrays.asList(stored.split(SEPARATOR, -1)));
    }

    boolean hasOthers() {
        return all.size() > 1;
    }

    boolean hasSeveralClasses() {
        return hasSeveralClasses;
    }

    /** The kind of a record of this step, for which null stands for the usual one. */
    String orUsual(@Nullable String kind) {
        return kind == null ? usual : kind;
    }

    /**
     * Whether a record of this step and one with the same key in the other step are the same record. Different kinds are
     * taken for a renamed class, unless one of the steps has logged both.
     */
    boolean isSameRecord(@Nullable String kind, StepKinds other, @Nullable String otherKind) {
        String ours = orUsual(kind);
        String theirs = other.orUsual(otherKind);
        return ours.equals(theirs) || !(tellsApart(ours, theirs) || other.tellsApart(ours, theirs));
    }

    /** In a step with one class, a record without a class is taken to be of that one, as when a reader rejects a key. */
    private boolean tellsApart(String one, String other) {
        return hasSeveralClasses && all.contains(one) && all.contains(other);
    }
}
