package io.etltrail.console.internal;

import io.etltrail.Breach;
import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.query.Cause;
import io.etltrail.query.Comparison.StepPair;
import io.etltrail.query.EarlierLoad;
import io.etltrail.query.EventInfo;
import io.etltrail.query.JobHealth;
import io.etltrail.query.Progress;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.TotalInfo;
import io.etltrail.query.WatermarkInfo;
import io.etltrail.query.internal.format.Field;
import io.etltrail.query.internal.format.Fields;
import io.etltrail.query.internal.format.JsonOutput;
import io.etltrail.spi.TableUse;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a page's data as JSON. A row of the log has the same fields as in the command line's output. Any other Java
 * record becomes an object of its components, except that a record with one component becomes that component's value.
 */
final class PageJson {
    /** A component of this name is the row that the view shows. Its fields are merged into the view's JSON object. */
    private static final String ROW = "info";

    private static final List<Field<Counts>> COUNTS = Stream.of(Count.values())
            .map(count -> new Field<Counts>(count.column(), counts -> counts.get(count)))
            .toList();
    private static final Map<Class<?>, Function<Object, Map<String, @Nullable Object>>> ROWS = Map.ofEntries(
            row(RunInfo.class, Fields.RUN),
            row(StepInfo.class, Fields.STEP),
            row(Progress.class, Fields.PROGRESS),
            row(Counts.class, COUNTS),
            row(EventInfo.class, Fields.EVENT),
            row(TableUse.class, Fields.TABLE),
            row(Breach.class, Fields.BREACH),
            row(TotalInfo.class, Fields.TOTAL),
            row(EarlierLoad.class, Fields.EARLIER_LOAD),
            row(RecordInfo.class, Field.OF_RECORDS),
            row(Cause.class, Fields.CAUSE),
            row(JobHealth.class, Fields.HEALTH),
            row(StepPair.class, Fields.STEP_PAIR),
            row(WatermarkInfo.class, Fields.WATERMARK));

    private PageJson() {}

    static String of(Map<String, @Nullable Object> data) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        data.forEach((name, value) -> object.put(snakeCase(name), plain(value)));
        StringWriter text = new StringWriter();
        JsonOutput.print(new PrintWriter(text), object);
        return text.toString();
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Collection<?> list) {
            return list.stream().map(PageJson::plain).toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> object = new LinkedHashMap<>();
            map.forEach((name, each) -> object.put(name, plain(each)));
            return object;
        }
        Function<Object, Map<String, @Nullable Object>> fields = value == null ? null : ROWS.get(value.getClass());
        if (fields != null) {
            return plain(fields.apply(value));
        }
        return value instanceof Record view ? componentsOf(view) : value;
    }

    private static @Nullable Object componentsOf(Record view) {
        RecordComponent[] components = view.getClass().getRecordComponents();
        Map<Object, @Nullable Object> object = new LinkedHashMap<>();
        for (RecordComponent component : components) {
            if (component.isAnnotationPresent(HtmlOnly.class)) {
                continue;
            }
            Object value = plain(read(component.getAccessor(), view));
            if (components.length == 1) {
                return value;
            }
            if (component.getName().equals(ROW) && value instanceof Map<?, ?> row) {
                object.putAll(row);
            } else {
                object.put(snakeCase(component.getName()), value);
            }
        }
        return object;
    }

    private static @Nullable Object read(Method accessor, Record view) {
        try {
            return accessor.invoke(view);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read " + accessor, e);
        }
    }

    private static String snakeCase(String name) {
        return name.replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
    }

    private static <T> Map.Entry<Class<?>, Function<Object, Map<String, @Nullable Object>>> row(
            Class<T> type, List<Field<T>> fields) {
        return Map.entry(type, row -> Field.valuesOf(fields, type.cast(row)));
    }
}
