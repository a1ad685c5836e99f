package io.etltrail.internal.journal;

import io.etltrail.FileForm;
import io.etltrail.internal.FileForms;
import io.etltrail.spi.RecordInput;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes or reads the kept inputs of one frame. A file's form is written only where it changes. */
final class InputCodec {

    private static final List<RecordInput.Form> FORMS = List.of(RecordInput.Form.values());

    private @Nullable FileForm lastFile;

    void write(RecordInput input, JournalOutput out) {
        out.constant(input.form());
        out.text(input.content());
        out.text(input.typeName());
        FileForm file = input.file();
        boolean isOtherFile = !Objects.equals(file, lastFile);
        out.flag(isOtherFile);
        if (isOtherFile) {
            out.map(file == null ? Map.of() : FileForms.toValues(file));
            lastFile = file;
        }
    }

    RecordInput read(JournalInput in) {
        RecordInput.Form form = in.constant(FORMS);
        String content = in.text();
        String typeName = in.optionalText();
        if (in.flag()) {
            Map<String, String> values = in.map();
            lastFile = values.isEmpty() ? null : FileForms.of(values);
        }
        return new RecordInput(form, content, typeName, lastFile);
    }
}
