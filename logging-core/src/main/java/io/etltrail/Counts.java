package io.etltrail;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An immutable set of counts, each of which is either known or not. */
@SuppressWarnings("EnumOrdinal") // The array never leaves this class.
public final class Counts {

    private static final List<Count> ALL = List.of(Count.values());
    private static final List<Count> KINDS = List.of(Count.INSERTED, Count.UPDATED, Count.DELETED);
    private static final long NOT_KNOWN = -1;

    public static final Counts UNKNOWN =
            new Counts(ALL.stream().mapToLong(count -> NOT_KNOWN).toArray());

    private final long[] values;

    private Counts(long[] values) {
        this.values = values;
    }

    /** The count, or null if it is not known. */
    public @Nullable Long get(Count count) {
        return isKnown(count) ? values[count.ordinal()] : null;
    }

    public boolean isKnown(Count count) {
        return values[count.ordinal()] != NOT_KNOWN;
    }

    public long orZero(Count count) {
        return Math.max(0, values[count.ordinal()]);
    }

    /** Adds to one count, which makes it known. */
    public Counts plus(Count count, long amount) {
        if (amount < 0) {
            throw new IllegalArgumentException("A count cannot be negative: " + amount);
        }
        long[] sum = values.clone();
        sum[count.ordinal()] = orZero(count) + amount;
        return new Counts(sum);
    }

    /** Adds records with an outcome. The inserted, updated and deleted also count as written. */
    public Counts plus(Outcome outcome, long records) {
        Counts sum = plus(outcome.count(), records);
        return outcome.isWritten() && outcome != Outcome.WRITTEN ? sum.plus(Count.WRITTEN, records) : sum;
    }

    /** Adds the other's known counts. */
    public Counts plus(Counts other) {
        long[] sum = values.clone();
        for (int i = 0; i < sum.length; i++) {
            if (other.values[i] != NOT_KNOWN) {
                sum[i] = Math.max(0, sum[i]) + other.values[i];
            }
        }
        return new Counts(sum);
    }

    /** The written records that are not known to be inserted, updated or deleted. */
    public long ofUnknownKind() {
        return Math.max(
                0,
                orZero(Count.WRITTEN) - KINDS.stream().mapToLong(this::orZero).sum());
    }

    /**
     * This sum of steps as a run states it. While some written records are of unknown kind, a 0 for the inserted,
     * updated or deleted would be a guess, and so is unknown.
     */
    public Counts asTotal() {
        long[] total = values.clone();
        if (ofUnknownKind() > 0) {
            KINDS.stream().filter(kind -> orZero(kind) == 0).forEach(kind -> total[kind.ordinal()] = NOT_KNOWN);
        }
        return new Counts(total);
    }

    /** The records that were rejected, rolled back, lost or left in doubt. */
    public long failures() {
        return orZero(Count.REJECTED) + orZero(Count.ROLLED_BACK) + orZero(Count.LOST) + orZero(Count.IN_DOUBT);
    }

    /** The records that have an outcome. The numbers add up when this equals {@link Count#READ}. */
    public long outcomes() {
        return orZero(Count.WRITTEN) + orZero(Count.FILTERED) + failures();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Counts counts && Arrays.equals(values, counts.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    /** The row counts in words, such as "100 read, 98 written (90 inserted, 8 updated), 2 rejected". */
    @Override
    public String toString() {
        StringJoiner words = new StringJoiner(", ").setEmptyValue("no counts");
        for (Count count : ALL) {
            boolean worthAZero = count == Count.READ || count == Count.WRITTEN;
            boolean isInBrackets = KINDS.contains(count) && isKnown(Count.WRITTEN);
            if (count.isRows() && !isInBrackets && (worthAZero ? isKnown(count) : orZero(count) > 0)) {
                words.add(inWords(count) + (count == Count.WRITTEN ? kindsInBrackets() : ""));
            }
        }
        return words.toString();
    }

    private String kindsInBrackets() {
        long rest = ofUnknownKind();
        StringJoiner words = new StringJoiner(", ", " (", ")").setEmptyValue("");
        KINDS.stream()
                .filter(kind -> rest > 0 ? isKnown(kind) : orZero(kind) > 0)
                .forEach(kind -> words.add(inWords(kind)));
        if (rest > 0 && words.length() > 0) {
            words.add(String.format(Locale.ROOT, "%,d of unknown kind", rest));
        }
        return words.toString();
    }

    private String inWords(Count count) {
        String label = count.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return String.format(Locale.ROOT, "%,d %s", orZero(count), label);
    }
}
