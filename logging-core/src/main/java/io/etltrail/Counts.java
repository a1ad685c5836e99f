package io.etltrail;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An immutable set of counts, together with the control totals of the counted records. Each count may be unknown. */
@SuppressWarnings("EnumOrdinal") // The array never leaves this class.
public final class Counts {

    private static final List<Count> ALL = List.of(Count.values());
    private static final List<Count> KINDS = List.of(Count.INSERTED, Count.UPDATED, Count.DELETED);
    private static final long NOT_KNOWN = -1;

    public static final Counts UNKNOWN =
            new Counts(ALL.stream().mapToLong(count -> NOT_KNOWN).toArray(), List.of());

    private static final Comparator<Total> ORDER =
            Comparator.comparing(Total::name).thenComparing(Total::outcome);

    private final long[] values;

    private final List<Total> totals;

    private Counts(long[] values, List<Total> totals) {
        this.values = values;
        this.totals = totals;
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
        return new Counts(sum, totals);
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
        return new Counts(sum, merged(totals, other.totals));
    }

    /** Adds to the control totals. The counts do not change, so add the records to them separately. */
    public Counts plusTotals(List<Total> more) {
        return more.isEmpty() ? this : new Counts(values, merged(totals, more));
    }

    public Counts withoutTotals() {
        return new Counts(values, List.of());
    }

    /**
     * The control totals, by name and outcome. Records that were counted without an amount appear in
     * {@link Total#leftOut}.
     */
    public List<Total> totals() {
        if (totals.isEmpty()) {
            return totals;
        }
        List<Total> onlyCounted = new ArrayList<>();
        for (String name : totals.stream().map(Total::name).distinct().toList()) {
            for (Outcome outcome : Outcome.values()) {
                long rest = KINDS.contains(outcome.count()) ? 0 : orZero(outcome.count()) - covered(name, outcome);
                if (rest > 0) {
                    onlyCounted.add(new Total(name, outcome, BigDecimal.ZERO, 0, rest));
                }
            }
        }
        return merged(totals, onlyCounted);
    }

    /** The sum of the named control total over all outcomes, which is the total of all records that were read. */
    public BigDecimal total(String name) {
        return totals.stream()
                .filter(total -> total.name().equals(name))
                .map(Total::sum)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private long covered(String name, Outcome outcome) {
        return totals.stream()
                .filter(total -> total.name().equals(name))
                .filter(total -> outcome.isWritten() ? total.outcome().isWritten() : total.outcome() == outcome)
                .mapToLong(total -> total.records() + total.leftOut())
                .sum();
    }

    private static List<Total> merged(List<Total> sorted, List<Total> more) {
        if (more.isEmpty()) {
            return sorted;
        }
        Map<Total, Total> sums = new TreeMap<>(ORDER);
        sorted.forEach(total -> sums.put(total, total));
        more.forEach(total -> sums.merge(total, total, Total::plus));
        return List.copyOf(sums.values());
    }

    /** The written records that are not known to be inserted, updated or deleted. */
    public long ofUnknownKind() {
        return Math.max(
                0,
                orZero(Count.WRITTEN) - KINDS.stream().mapToLong(this::orZero).sum());
    }

    /**
     * Turns a sum of steps' counts into the counts of their run. If some written records are not known to be inserted,
     * updated or deleted, a 0 in one of those three counts would be a guess, so that count becomes unknown.
     */
    public Counts asTotal() {
        long[] total = values.clone();
        if (ofUnknownKind() > 0) {
            KINDS.stream().filter(kind -> orZero(kind) == 0).forEach(kind -> total[kind.ordinal()] = NOT_KNOWN);
        }
        return new Counts(total, totals);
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
        return other instanceof Counts counts
                && Arrays.equals(values, counts.values)
                && totals().equals(counts.totals());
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
