package io.etltrail.providers.internal.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.etltrail.providers.internal.EntryFields;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One JSON object a line, in UTF-8. A field without a value is left out. */
final class JsonFormat implements FileFormat {

    private static final JsonFactory JSON =
            new JsonFactoryBuilder().rootValueSeparator((String) null).build();
    private static final SerializedString POSITION = new SerializedString("position");
    private static final SerializedString KEY = new SerializedString("record_key");
    private static final SerializedString OUTCOME = new SerializedString("outcome");
    private static final SerializedString ATTRIBUTES = new SerializedString("attributes");
    private static final SerializedString STARTED = new SerializedString("started_at");
    private static final SerializedString ENDED = new SerializedString("ended_at");

    private final ByteBuilder out;
    private final JsonGenerator json;
    private final CachedTimeFormat<SerializedString> started = new CachedTimeFormat<>(SerializedString::new);
    private final CachedTimeFormat<SerializedString> ended = new CachedTimeFormat<>(SerializedString::new);

    JsonFormat(ByteBuilder out) {
        this.out = out;
        try {
            json = JSON.createGenerator(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JsonGenerator generator(StringWriter text) {
        try {
            return JSON.createGenerator(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void write(Entry entry) throws IOException {
        if (entry instanceof EventEntry event) {
            start("event", EntryFields.of(event));
        } else if (entry instanceof StepEntry step) {
            start("step", EntryFields.of(step));
        } else if (entry instanceof RunEntry run) {
            start("run", EntryFields.of(run));
        } else {
            start("gap", Map.of("reason", ((GapEntry) entry).reason()));
        }
        endLine();
    }

    @Override
    public RowWriter rowsOf(Source step) throws IOException {
        int start = out.size();
        start("record", EntryFields.of(step));
        endLine();
        String line = new String(out.takeFrom(start), StandardCharsets.UTF_8);
        SerializedString shared = new SerializedString(line.substring(1, line.lastIndexOf('}')) + ",");
        RowWriter withoutOrigin = row -> {
            json.writeStartObject();
            json.writeRaw(shared);
            if (row.rejection() == null) {
                writeCommonRow(row);
            } else {
                writeFields(json, EntryFields.of(row));
            }
            endLine();
        };
        return new JsonOrigins(out, withoutOrigin);
    }

    /** The same as the row's {@link EntryFields}, without the map. */
    private void writeCommonRow(RecordRow row) throws IOException {
        json.writeFieldName(POSITION);
        json.writeNumber(row.position());
        if (row.key() != null) {
            json.writeFieldName(KEY);
            json.writeString(row.key());
        }
        json.writeFieldName(OUTCOME);
        json.writeString(row.outcome().name());
        if (!row.attributes().isEmpty()) {
            json.writeFieldName(ATTRIBUTES);
            writeValue(json, row.attributes());
        }
        json.writeFieldName(STARTED);
        json.writeString(started.of(row.startedAtMs()));
        json.writeFieldName(ENDED);
        json.writeString(ended.of(row.endedAtMs()));
    }

    private void start(String type, Map<String, ? extends @Nullable Object> fields) throws IOException {
        json.writeStartObject();
        json.writeStringField("type", type);
        writeFields(json, fields);
    }

    private void endLine() throws IOException {
        json.writeEndObject();
        json.flush();
        out.write('\n');
    }

    static void writeValue(JsonGenerator json, Object value) throws IOException {
        if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            writeFields(json, map);
            json.writeEndObject();
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object each : list) {
                writeValue(json, each);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value);
        }
    }

    private static void writeFields(JsonGenerator json, Map<?, ? extends @Nullable Object> fields) throws IOException {
        for (Map.Entry<?, ? extends @Nullable Object> field : fields.entrySet()) {
            Object value = field.getValue();
            if (value != null) {
                json.writeFieldName(field.getKey().toString());
                writeValue(json, value);
            }
        }
    }
}
