package io.etltrail.query;

import io.etltrail.EtlTrailException;
import io.etltrail.FileForm;
import io.etltrail.jdbc.internal.json.ItemJson;
import org.jspecify.annotations.Nullable;

/**
 * The original input of a failed record, with nothing masked. It is stored if {@code records.keep-failed} is on.
 *
 * @param content the record's text in its file, without the final line break; or the item that was read, as JSON
 * @param typeName the class name of the item if the content is JSON; null for a line
 * @param file the format of the file if the content is a line; null for JSON
 */
public record KeptInput(
        String content, @Nullable String typeName, @Nullable FileForm file) {

    public boolean isLine() {
        return file != null;
    }

    /**
     * Deserializes the item, using the Jackson on the application's class path.
     *
     * @throws EtlTrailException if the input is a line, or does not fit the class
     */
    public <T> T as(Class<T> type) {
        if (isLine()) {
            throw new EtlTrailException("The kept input is the line of a file. Map it as the job's reader does.");
        }
        return ItemJson.read(content, type);
    }

    @Override
    public String toString() {
        return "KeptInput[" + (isLine() ? "a line" : typeName) + "]";
    }
}
