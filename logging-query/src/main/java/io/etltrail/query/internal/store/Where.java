package io.etltrail.query.internal.store;

import io.etltrail.jdbc.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The conditions of a query, with their values. */
final class Where {

    private final StringJoiner conditions = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    private final List<Object> values = new ArrayList<>();

    Where and(String condition, Object... itsValues) {
        conditions.add(condition);
        values.addAll(List.of(itsValues));
        return this;
    }

    Where andIfGiven(String condition, @Nullable Object value) {
        return value == null ? this : and(condition, value);
    }

    /** Adds an IN condition, or nothing if the collection is empty. */
    Where andIn(String column, Collection<?> any) {
        return any.isEmpty() ? this : and(column + " IN (" + Sql.marks(any.size()) + ")", any.toArray());
    }

    String sql() {
        return conditions.toString();
    }

    Object[] values() {
        return values.toArray();
    }
}
