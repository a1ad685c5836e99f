package io.etltrail;

import org.jspecify.annotations.Nullable;

/**
 * Describes the records that {@link EtlTrail#erase} should remove from the log. It is immutable, and its
 * {@code toString()} never shows the value.
 */
public final class Erasure {
    private final @Nullable String attribute;
    private final String value;
    private final @Nullable String kind;
    private final boolean allKinds;
    private final @Nullable String runId;
    private final @Nullable String operator;
    private final boolean dryRun;

    private Erasure(
            @Nullable String attribute,
            String value,
            @Nullable String kind,
            boolean allKinds,
            @Nullable String runId,
            @Nullable String operator,
            boolean dryRun) {
        this.attribute = attribute;
        this.value = value;
        this.kind = kind;
        this.allKinds = allKinds;
        this.runId = runId;
        this.operator = operator;
        this.dryRun = dryRun;
    }

    /**
     * Selects the record with exactly this key. If records of several kinds have the key, also call {@link #onlyKind}
     * or {@link #allKinds}.
     */
    public static Erasure ofKey(String key) {
        return new Erasure(null, key, null, false, null, null, false);
    }

    /** Selects the records, of any kind, that were logged with exactly this value of an attribute. */
    public static Erasure ofAttribute(String name, String value) {
        if (name.isBlank() || value.isEmpty()) {
            throw new EtlTrailException("An erasure by attribute needs the attribute's name and a value.");
        }
        return new Erasure(name.strip(), value, null, true, null, null, false);
    }

    public Erasure onlyKind(String name) {
        return new Erasure(attribute, value, name, false, runId, operator, dryRun);
    }

    public Erasure allKinds() {
        return new Erasure(attribute, value, null, true, runId, operator, dryRun);
    }

    /**
     * Limits the erasure of an unreadable line to the file that the given run read. The key of such a line, such as
     * {@code orders.csv:42}, is the same for every file of that name.
     */
    public Erasure lineOfRun(String id) {
        return new Erasure(attribute, value, kind, allKinds, id, operator, dryRun);
    }

    /** Names the person who is recorded as having erased. The default is the user of this process. */
    public Erasure by(String name) {
        return new Erasure(attribute, value, kind, allKinds, runId, name, dryRun);
    }

    /** Makes this a dry run, which only counts what would be removed. It changes nothing and is not recorded. */
    public Erasure dryRun() {
        return new Erasure(attribute, value, kind, allKinds, runId, operator, true);
    }

    /** The attribute's name, or null if the value is a key. */
    public @Nullable String attribute() {
        return attribute;
    }

    public String value() {
        return value;
    }

    public @Nullable String kind() {
        return kind;
    }

    public boolean isOfAllKinds() {
        return allKinds;
    }

    public @Nullable String runId() {
        return runId;
    }

    public @Nullable String operator() {
        return operator;
    }

    public boolean isDryRun() {
        return dryRun;
    }
}
