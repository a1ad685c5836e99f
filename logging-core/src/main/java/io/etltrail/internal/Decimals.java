package io.etltrail.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns users' values into exact decimals. */
public final class Decimals {

    /** Sums of such amounts fit the widest decimal of MySQL, which has 35 digits before the point and 30 after it. */
    private static final int WHOLE_DIGITS = 20;

    private static final int DECIMALS = 30;
    private static final int LONGEST_TEXT = 100;

    // Two different decimals with this many digits never become the same floating-point number.
    private static final int SAFE_IN_DOUBLE = 15;
    private static final int SAFE_IN_FLOAT = 6;

    private Decimals() {}

    /**
     * The amount that a value adds to a total: zero for null or blank text, and null if it is not a number or is out of
     * range.
     */
    public static @Nullable BigDecimal amount(@Nullable Object value) {
        if (value == null
                || (value instanceof CharSequence text && text.toString().isBlank())) {
            return BigDecimal.ZERO;
        }
        BigDecimal number = of(value);
        if (number == null || (long) number.precision() - number.scale() > WHOLE_DIGITS) {
            return null;
        }
        number = number.scale() > DECIMALS ? number.stripTrailingZeros() : number;
        return number.scale() > DECIMALS ? null : number.setScale(Math.max(0, number.scale()));
    }

    /**
     * Returns null unless the value is a finite number, or such a number as text with a decimal point and no grouping.
     */
    public static @Nullable BigDecimal of(@Nullable Object value) {
        if (value instanceof BigDecimal exact) {
            return exact;
        } else if (value instanceof Long || value instanceof Integer) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        BigDecimal printed = value instanceof Number || value instanceof CharSequence ? parse(value.toString()) : null;
        if (printed != null && value instanceof Double number) {
            return shortest(printed, number, SAFE_IN_DOUBLE, shorter -> Double.parseDouble(shorter) == number);
        } else if (printed != null && value instanceof Float number) {
            return shortest(printed, number, SAFE_IN_FLOAT, shorter -> Float.parseFloat(shorter) == number);
        }
        return printed;
    }

    /** Before Java 19, some floating-point numbers are printed with more digits than it takes to tell them apart. */
    private static BigDecimal shortest(BigDecimal printed, double value, int safeDigits, Predicate<String> isSame) {
        BigDecimal number = printed.stripTrailingZeros();
        for (int digits = safeDigits; digits < number.precision(); digits++) {
            BigDecimal shorter = new BigDecimal(value, new MathContext(digits));
            if (isSame.test(shorter.toString())) {
                return shorter.stripTrailingZeros();
            }
        }
        return number;
    }

    private static @Nullable BigDecimal parse(String text) {
        try {
            return text.strip().length() > LONGEST_TEXT ? null : new BigDecimal(text.strip());
        } catch (NumberFormatException noNumber) {
            return null;
        }
    }
}
