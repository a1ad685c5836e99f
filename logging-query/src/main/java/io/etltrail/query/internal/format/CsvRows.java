package io.etltrail.query.internal.format;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.etltrail.internal.Formulas;
import io.etltrail.jdbc.internal.sql.Json;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a CSV header, and then each row that it is given. Cells are escaped so that a spreadsheet does not run them as
 * formulas.
 */
public final class CsvRows<T> implements Consumer<T> {
    private final CsvWriter csv;
    private final List<Field<T>> fields;

    public CsvRows(Writer out, List<Field<T>> fields) {
        this.fields = fields;
        QuoteStrategy quoting = new QuoteStrategy() {
            @Override
            public boolean quoteValue(int line, int field, String value) {
                return Formulas.mayBeSplit(value);
            }
        };
        csv = CsvWriter.builder().quoteStrategy(quoting).bufferSize(0).build(out);
        csv.writeRecord(fields.stream().map(Field::name).toList());
    }

    @Override
    public void accept(T row) {
        csv.writeRecord(
                fields.stream().map(field -> cell(field.value().apply(row))).toList());
    }

    @SuppressWarnings("unchecked")
    private static String cell(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return Formulas.guardJson(Objects.toString(Json.write((Map<String, String>) map), ""));
        }
        if (value instanceof List<?> list) {
            return cell(list.stream().map(String::valueOf).collect(Collectors.joining(", ")));
        }
        return value instanceof String text ? Formulas.guard(text) : Objects.toString(value, "");
    }
}
