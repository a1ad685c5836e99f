package io.etltrail.providers.internal.file;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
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
}
