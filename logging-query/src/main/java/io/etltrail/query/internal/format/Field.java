package io.etltrail.query.internal.format;

import io.etltrail.Resolution;
import io.etltrail.query.RecordInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A field of JSON and CSV, named as in the views of the store. */
public record Field<T>(String name, Function<T, @Nullable Object> value) {
    public static final List<Field<RecordInfo>> OF_RECORDS = List.of(
            new Field<>("record_key", RecordInfo::key),
            new Field<>("outcome", RecordInfo::outcome),
            new Field<>("phase", RecordInfo::phase),
            new Field<>("error_code", RecordInfo::errorCode),
            new Field<>("error_message", RecordInfo::error),
            new Field<>("attributes", RecordInfo::attributes),
            new Field<>("record_position", RecordInfo::position),
            new Field<>("job_name", RecordInfo::job),
            new Field<>("step_name", RecordInfo::step),
            new Field<>("run_id", RecordInfo::runId),
            new Field<>("master_id", RecordInfo::masterId),
            new Field<>("step_id", RecordInfo::stepId),
            new Field<>("started_at", RecordInfo::startedAt),
            new Field<>("ended_at", RecordInfo::endedAt),
            new Field<>("source", RecordInfo::source),
            new Field<>("source_line", RecordInfo::sourceLine),
            new Field<>("record_kind", RecordInfo::kind),
            ofResolution("resolution", Resolution::how),
            ofResolution("resolved_at", Resolution::at),
            ofResolution("resolved_by_run_id", Resolution::runId),
            ofResolution("resolved_by", Resolution::operator),
            ofResolution("resolution_note", Resolution::note));

    public static <T> Map<String, @Nullable Object> valuesOf(List<Field<T>> fields, T row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        fields.forEach(field -> values.put(field.name(), field.value().apply(row)));
        return values;
    }

    public static <T> List<Map<String, @Nullable Object>> valuesOfAll(List<Field<T>> fields, List<T> rows) {
        return rows.stream().map(row -> valuesOf(fields, row)).toList();
    }

    private static Field<RecordInfo> ofResolution(String name, Function<Resolution, @Nullable Object> part) {
        return new Field<>(name, record -> record.resolution() == null ? null : part.apply(record.resolution()));
    }
}
