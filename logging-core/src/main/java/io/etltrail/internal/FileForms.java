package io.etltrail.internal;

import io.etltrail.FileForm;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Converts a {@link FileForm} to and from the named values that the journal and the store keep. */
public final class FileForms {

    /** The only value that is copied from the file, and so may contain row data. The others are settings. */
    public static final String HEADER = "header";

    private FileForms() {}

    public static Map<String, String> toValues(FileForm form) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put("encoding", form.encoding().name());
        values.put("line_separator", form.lineSeparator());
        values.put("quote", String.valueOf(form.quote()));
        if (form.header() != null) {
            values.put(HEADER, form.header());
        }
        if (form.delimiter() != null) {
            values.put("delimiter", form.delimiter());
        }
        putList(values, "name", form.fieldNames());
        putList(values, "columns", form.columns());
        return values;
    }

    /** An encoding that this JVM lacks becomes UTF-8, so that it cannot stop delivery. */
    public static FileForm of(Map<String, String> values) {
        String encoding = values.getOrDefault("encoding", "UTF-8");
        return new FileForm(
                Charset.isSupported(encoding) ? Charset.forName(encoding) : StandardCharsets.UTF_8,
                values.get(HEADER),
                values.getOrDefault("line_separator", "\n"),
                values.get("delimiter"),
                values.getOrDefault("quote", "\"").charAt(0),
                list(values, "name"),
                list(values, "columns"));
    }

    private static void putList(Map<String, String> values, String name, List<String> list) {
        for (int i = 0; i < list.size(); i++) {
            values.put(name + i, list.get(i));
        }
    }

    private static List<String> list(Map<String, String> values, String name) {
        List<String> list = new ArrayList<>();
        for (String next; (next = values.get(name + list.size())) != null; ) {
            list.add(next);
        }
        return list;
    }
}
