package io.etltrail.query.internal.rejects;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.etltrail.FileForm;
import io.etltrail.query.KeptInput;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits kept inputs of one format into their fields. It accepts any text, because many of the lines are malformed. */
final class InputFields {

    static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final JsonFactory JSON = new JsonFactory();

    private final @Nullable FileForm file;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> placesOfProperties = new HashMap<>();

    private InputFields(@Nullable FileForm file) {
        this.file = file;
    }

    /**
     * Takes the field names from the header if it has enough of them, because those are the names that people know.
     * Otherwise it uses the tokenizer's names.
     */
    static InputFields of(@Nullable KeptInput first) {
        FileForm file = first == null ? null : first.file();
        InputFields fields = new InputFields(file);
        if (file != null) {
            String header = lastLineOfHeader(file);
            List<String> inHeader = header.isEmpty() ? List.of() : split(header, file);
            boolean fits = file.delimiter() != null
                    && inHeader.size() >= file.fieldNames().size();
            fields.names.addAll(fits ? inHeader : file.fieldNames());
        }
        return fields;
    }

    static String lastLineOfHeader(FileForm file) {
        return Objects.toString(file.header(), "")
                .replace(BYTE_ORDER_MARK, "")
                .lines()
                .filter(line -> !line.isBlank())
                .reduce("", (earlier, later) -> later);
    }

    /** Makes sure that each field of this input has a name. */
    void learn(String content) {
        for (int found = valuesOf(content).size(); names.size() < found; ) {
            names.add(file != null && file.delimiter() == null && file.columns().isEmpty() ? "Text" : "");
        }
    }

    List<String> names() {
        return IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i).isBlank() ? "Field " + (i + 1) : names.get(i))
                .toList();
    }

    /** Returns the input's values in the order of {@link #names}. */
    List<String> valuesOf(String content) {
        try {
            return file != null ? split(content, file) : propertiesOf(content);
        } catch (IOException notJson) {
            return List.of(content);
        }
    }

    private List<String> propertiesOf(String json) throws IOException {
        List<String> values = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return List.of(textOf(parser));
            }
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                int place = placesOfProperties.computeIfAbsent(parser.currentName(), name -> {
                    names.add(name);
                    return names.size() - 1;
                });
                values.addAll(Collections.nCopies(Math.max(0, place + 1 - values.size()), ""));
                parser.nextToken();
                values.set(place, textOf(parser));
            }
        }
        return values;
    }

    private static String textOf(JsonParser parser) throws IOException {
        if (!parser.currentToken().isStructStart()) {
            return parser.currentToken() == JsonToken.VALUE_NULL ? "" : parser.getText();
        }
        StringWriter nested = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(nested)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    out.writeNumber(parser.getText()); // As text, to keep all its digits.
                } else {
                    out.copyCurrentEvent(parser);
                }
            } while (!out.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return nested.toString();
    }

    private static List<String> split(String line, FileForm file) {
        String delimiter = file.delimiter();
        if (delimiter == null || delimiter.isEmpty()) {
            return file.columns().isEmpty()
                    ? List.of(line)
                    : file.columns().stream().map(columns -> cut(line, columns)).toList();
        }
        List<String> values = new ArrayList<>();
        boolean inQuotes = false;
        int start = 0;
        for (int i = 0; i < line.length(); i++) {
            if (line.charAt(i) == file.quote()) {
                inQuotes = !inQuotes;
            } else if (!inQuotes && i >= start && line.startsWith(delimiter, i)) {
                values.add(unquoted(line.substring(start, i), String.valueOf(file.quote())));
                start = i + delimiter.length();
            }
        }
        values.add(unquoted(line.substring(start), String.valueOf(file.quote())));
        return values;
    }

    private static String unquoted(String field, String quote) {
        String bare = field.strip();
        return bare.length() > 1 && bare.startsWith(quote) && bare.endsWith(quote)
                ? bare.substring(1, bare.length() - 1).replace(quote + quote, quote)
                : field;
    }

    private static String cut(String line, String columns) {
        String[] ends = columns.split("-", 2);
        int to = ends.length == 1 ? line.length() : Math.min(line.length(), Integer.parseInt(ends[1]));
        return line.substring(Math.min(to, Integer.parseInt(ends[0]) - 1), to).strip();
    }
}
