package io.etltrail.providers.internal.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/** Shortens one of the {@link JsonLines} for a destination that limits the size of a message. */
public final class CutLine {
    private static final JsonFactory JSON = new JsonFactory();

    /** A top-level field. Its bytes include the comma or brace that follows it. */
    private record Field(String name, int start, int bytes) {}

    private CutLine() {}

    /** Leaves out the largest fields until the line fits, and lists their names in a last field, "cut". */
    public static byte[] of(byte[] line, int limitBytes) throws IOException {
        List<Field> kept = fieldsOf(line);
        StringJoiner cut = new StringJoiner("\",\"", "\"cut\":[\"", "\"]}");
        int bytes = line.length;
        do {
            Field largest = Collections.max(kept, Comparator.comparingInt(Field::bytes));
            kept.remove(largest);
            cut.add(largest.name());
            bytes -= largest.bytes();
        } while (bytes + cut.length() > limitBytes && !kept.isEmpty());

        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write('{');
        for (Field field : kept) {
            out.write(line, field.start(), field.bytes() - 1);
            out.write(',');
        }
        out.writeBytes(cut.toString().getBytes(StandardCharsets.UTF_8));
        return out.toByteArray();
    }

    private static List<Field> fieldsOf(byte[] line) throws IOException {
        List<Field> fields = new ArrayList<>();
        try (JsonParser json = JSON.createParser(line)) {
            json.nextToken();
            json.nextToken();
            while (json.hasToken(JsonToken.FIELD_NAME)) {
                String name = json.currentName();
                int start = offsetOf(json);
                json.nextToken();
                json.skipChildren();
                int end = json.nextToken() == JsonToken.FIELD_NAME ? offsetOf(json) : line.length;
                fields.add(new Field(name, start, end - start));
            }
        }
        return fields;
    }

    private static int offsetOf(JsonParser json) {
        return (int) json.currentTokenLocation().getByteOffset();
    }
}
