package io.etltrail;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The format of a flat file, so that a reject file can be written in the same format.
 *
 * @param header all the text before the first record, with its line breaks and any byte-order mark; null if unknown
 * @param delimiter the text between two fields; null for fixed columns, or if it is unknown
 * @param fieldNames in the order of the file, with an empty name for a field that has none
 * @param columns for fixed columns, each field's range counted from 1, such as {@code 1-5}, or {@code 6} for column 6
 *     to the end of the line
 */
public record FileForm(
        Charset encoding,
        @Nullable String header,
        String lineSeparator,
        @Nullable String delimiter,
        char quote,
        List<String> fieldNames,
        List<String> columns) {

    public FileForm {
        fieldNames = List.copyOf(fieldNames);
        columns = List.copyOf(columns);
    }

    /** A delimited file with double quotes. The header line, if there is one, is given without its line break. */
    public static FileForm delimited(
            Charset encoding, @Nullable String headerLine, String lineSeparator, String delimiter) {
        String header = headerLine == null ? "" : headerLine + lineSeparator;
        return new FileForm(encoding, header, lineSeparator, delimiter, '"', List.of(), List.of());
    }

    @Override
    public String toString() {
        return "FileForm[encoding=" + encoding + ", delimiter=" + delimiter + "]"; // The header may contain row data.
    }
}
