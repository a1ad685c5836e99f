package io.etltrail.spi;

import io.etltrail.FileForm;
import org.jspecify.annotations.Nullable;

/**
 * The unmasked input that a record was read from. Only the store gets it; every other provider gets rows without it.
 *
 * @param typeName for JSON, the class of the item
 * @param file for a line, the form of its file
 */
public record RecordInput(
        Form form,
        String content,
        @Nullable String typeName,
        @Nullable FileForm file) {

    /** An input with more characters than this is not kept. */
    public static final int MOST_CHARS = 64_000;

    public static final RecordInput TOO_LARGE = none("an input has more than 64,000 characters");

    /** What the content is. */
    public enum Form {
        /** The file's own text of one record, without its last line break. */
        LINE,
        JSON,
        /** The reason why the input is not kept. */
        NONE
    }

    public static RecordInput line(String text, FileForm file) {
        return text.length() > MOST_CHARS ? TOO_LARGE : new RecordInput(Form.LINE, text, null, file);
    }

    public static RecordInput json(String json, Class<?> type) {
        return json.length() > MOST_CHARS ? TOO_LARGE : new RecordInput(Form.JSON, json, type.getName(), null);
    }

    public static RecordInput none(String reason) {
        return new RecordInput(Form.NONE, reason, null, null);
    }

    @Override
    public String toString() {
        return "RecordInput[" + form + "]";
    }
}
