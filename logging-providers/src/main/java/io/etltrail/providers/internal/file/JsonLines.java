package io.etltrail.providers.internal.file;

import com.fasterxml.jackson.core.JsonGenerator;
import io.etltrail.spi.Entry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Single lines of JSON in UTF-8 and without the line break, for the logs that send messages. */
public final class JsonLines {
    private JsonLines() {}

    public static byte[] of(Map<String, ?> fields) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JsonFormat.generator(text)) {
            JsonFormat.writeValue(json, fields);
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** The lines that a {@code jsonl} log has for the entry: one for each of its records, or else one. */
    public static List<byte[]> of(Entry entry) throws IOException {
        ByteBuilder out = new ByteBuilder();
        JsonFormat format = new JsonFormat(out);
        List<byte[]> lines = new ArrayList<>();
        if (entry instanceof RecordsEntry records) {
            FileFormat.RowWriter rows = format.rowsOf(records.source());
            for (RecordRow row : records.rows()) {
                rows.write(row);
                lines.add(takeLine(out));
            }
        } else {
            format.write(entry);
            lines.add(takeLine(out));
        }
        return lines;
    }

    private static byte[] takeLine(ByteBuilder out) {
        out.drop(1);
        return out.takeFrom(0);
    }
}
