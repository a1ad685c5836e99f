package io.etltrail;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A control total: the exact sum of one property over a step's records of one outcome.
 *
 * @param sum the sum of the known amounts
 * @param records how many records were summed
 * @param leftOut how many other records have this outcome but no known amount, such as unreadable lines
 */
public record Total(String name, Outcome outcome, BigDecimal sum, long records, long leftOut) {

    /** The sum, or null if every record was left out. */
    public @Nullable BigDecimal amount() {
        return records == 0 ? null : sum;
    }

    /** The same records with another outcome. */
    public Total as(Outcome other) {
        return new Total(name, other, sum, records, leftOut);
    }

    Total plus(Total more) {
        return new Total(name, outcome, sum.add(more.sum), records + more.records, leftOut + more.leftOut);
    }
}
