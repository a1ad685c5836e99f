package io.etltrail.internal.watch;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts a prepared statement's sets of parameters. If the listener wants values, it keeps those that could be keys.
 */
final class BoundValues {

    private static final @Nullable Object[] NONE = {};

    /** The sets of one execution. The list is empty if their values were not kept. */
    record Sets(int size, int parameters, List<@Nullable Object[]> values) {
        @Nullable
        Object value(int set, int parameter) {
            return set < values.size() && parameter < values.get(set).length ? values.get(set)[parameter] : null;
        }
    }

    private final BooleanSupplier isWanted;
    private @Nullable Object[] current = NONE;
    private List<@Nullable Object[]> batch = new ArrayList<>();
    private int size;

    // The listener is asked once for each execution, at its first value.
    private boolean hasAsked;
    private boolean keeps;

    BoundValues(BooleanSupplier isWanted) {
        this.isWanted = isWanted;
    }

    /** Notes a value that the driver has accepted. The index counts from 1. */
    void set(int index, @Nullable Object value) {
        if (keeps() && index > 0) {
            if (index > current.length) {
                current = Arrays.copyOf(current, index);
            }
            current[index - 1] = asKey(value);
        }
    }

    void addSet() {
        size++;
        if (keeps()) {
            batch.add(current.clone());
        }
    }

    void clear() {
        Arrays.fill(current, null);
    }

    Sets takeSingle() {
        boolean isKept = current.length > 0 && keeps();
        hasAsked = size > 0;
        return isKept ? new Sets(1, current.length, List.<Object[]>of(current.clone())) : new Sets(1, 0, List.of());
    }

    Sets takeBatch() {
        Sets sets = new Sets(size, batch.isEmpty() ? 0 : current.length, batch);
        batch = new ArrayList<>();
        size = 0;
        hasAsked = false;
        return sets;
    }

    private boolean keeps() {
        if (!hasAsked) {
            hasAsked = true;
            keeps = isWanted.getAsBoolean();
            current = keeps ? current : NONE;
        }
        return keeps;
    }

    /** Only values that cannot change are kept, since the job may reuse an object. */
    private static @Nullable Object asKey(@Nullable Object value) {
        if (value instanceof String
                || value instanceof Long
                || value instanceof Integer
                || value instanceof BigDecimal
                || value instanceof UUID
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger
                || value instanceof Character
                || value instanceof LocalDate) {
            return value;
        }
        return value instanceof java.sql.Date date ? date.clone() : null;
    }
}
