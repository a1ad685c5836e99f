package io.etltrail.cli.internal.output;

import io.etltrail.query.internal.format.Column;
import io.etltrail.query.internal.format.Field;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one kind of row is printed: some columns for people, and every field for scripts. */
public record View<T>(List<Column<T>> columns, List<Field<T>> fields) {

    View<T> plus(List<Column<T>> moreColumns, List<Field<T>> moreFields) {
        return new View<>(
                Stream.concat(columns.stream(), moreColumns.stream()).toList(),
                Stream.concat(fields.stream(), moreFields.stream()).toList());
    }

    public Map<String, @Nullable Object> valuesOf(T row) {
        return Field.valuesOf(fields, row);
    }
}
