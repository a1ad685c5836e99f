package io.etltrail.internal.scope;

import io.etltrail.internal.Decimals;
import io.etltrail.internal.Text;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What one record adds to its step's control totals. Not thread-safe. */
public final class Amounts {

    /** Null stands for an amount that is not known. */
    private final Map<String, @Nullable BigDecimal> byName = new HashMap<>(4);

    /**
     * Sets the amount for one total, or warns if the value is not a valid amount. The warning does not quote the value,
     * which is row data.
     */
    public void put(StepScope step, String name, @Nullable Object value) {
        BigDecimal amount = Decimals.amount(value);
        if (amount == null && value != null) {
            leaveOut(
                    step,
                    name,
                    "a " + value.getClass().getSimpleName()
                            + " is not a plain number of at most 20 digits and 30 decimals.");
        } else {
            byName.put(name, amount);
        }
    }

    public void leaveOut(StepScope step, String name, String because) {
        step.warnOnce(
                topic(name), "The total '" + Text.fit(name, Text.NAME_LIMIT) + "' leaves records out: " + because);
        unknown(name);
    }

    /** Leaves the record out with no warning. */
    public void unknown(String name) {
        byName.put(name, null);
    }

    /** The topic of the warning about that total. */
    public static String topic(String name) {
        return "total " + name;
    }

    void forEach(BiConsumer<String, @Nullable BigDecimal> action) {
        byName.forEach(action);
    }
}
