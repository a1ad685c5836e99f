package io.etltrail.internal.records;

import io.etltrail.internal.policy.ItemProperty;
import io.etltrail.internal.scope.Amounts;
import io.etltrail.internal.scope.StepScope;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the amounts for the control totals from an item. An exception from a user's getter is caught here. */
final class ItemAmounts {

    private ItemAmounts() {}

    /** The item is null for a record that could not be read. */
    static Amounts of(StepScope step, @Nullable Object item) {
        Amounts amounts = new Amounts();
        step.records().totalProperties().forEach((name, property) -> {
            if (item == null) {
                amounts.unknown(name);
                return;
            }
            try {
                Object value = property.read(item);
                if (value == ItemProperty.ABSENT) {
                    leaveOut(step, amounts, name, () -> lacking(name, item));
                } else {
                    amounts.put(step, name, value);
                }
            } catch (RuntimeException | Error e) {
                leaveOut(
                        step,
                        amounts,
                        name,
                        () -> "reading it threw " + step.redactor().rootCause(e));
            }
        });
        return amounts;
    }

    private static String lacking(String name, Object item) {
        return "the items that are read (" + item.getClass().getName() + ") lack that property."
                + PropertyHints.of(List.of(name), List.of(item));
    }

    /** Marks the amount as unknown. The reason is costly to build, so it is built only for the first warning. */
    private static void leaveOut(StepScope step, Amounts amounts, String name, Supplier<String> because) {
        if (step.hasWarned(Amounts.topic(name))) {
            amounts.unknown(name);
        } else {
            amounts.leaveOut(step, name, because.get());
        }
    }
}
