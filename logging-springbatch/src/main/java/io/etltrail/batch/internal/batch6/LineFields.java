package io.etltrail.batch.internal.batch6;

import io.etltrail.FileForm;
import io.etltrail.spi.RecordInput;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer;
import org.springframework.batch.infrastructure.item.file.transform.FieldSet;
import org.springframework.batch.infrastructure.item.file.transform.FixedLengthTokenizer;
import org.springframework.batch.infrastructure.item.file.transform.LineTokenizer;
import org.springframework.batch.infrastructure.item.file.transform.Range;

/**
 * Reads a line's fields and their layout from the tokenizer of Batch's {@code DefaultLineMapper}. With any other
 * mapper, the fields are unknown.
 */
record LineFields(@Nullable Object tokenizer) {

    static LineFields of(@Nullable Object lineMapper) {
        return new LineFields(Delegates.targetOf(PrivateField.MAPPER_TOKENIZER.of(lineMapper)));
    }

    FileForm form(Charset encoding, @Nullable String header, String lineSeparator) {
        return new FileForm(
                encoding,
                header,
                lineSeparator,
                PrivateField.TOKENIZER_DELIMITER.of(tokenizer) instanceof String delimiter ? delimiter : null,
                PrivateField.TOKENIZER_QUOTE.of(tokenizer) instanceof Character quote ? quote : '"',
                names(),
                PrivateField.TOKENIZER_RANGES.of(tokenizer) instanceof Range[] ranges
                        ? Stream.of(ranges).map(Range::toString).toList()
                        : List.of());
    }

    /**
     * Returns the line's values by field name. The result is empty unless the tokenizer is one of Batch's own, because
     * only those are safe to run a second time.
     */
    Map<String, String> valuesIn(String line) {
        Map<String, String> values = new HashMap<>();
        if (tokenizer instanceof LineTokenizer own
                && (own.getClass() == DelimitedLineTokenizer.class || own.getClass() == FixedLengthTokenizer.class)) {
            try {
                FieldSet fields = own.tokenize(line);
                String[] names = fields.hasNames() ? fields.getNames() : new String[0];
                for (int i = 0; i < names.length; i++) {
                    values.put(names[i], Objects.toString(fields.readRawString(i), ""));
                }
            } catch (RuntimeException wrongNumberOfFields) {
                return Map.of();
            }
        }
        return values;
    }

    /** Returns a name for each column of the file. A column that the tokenizer does not include gets an empty name. */
    private List<String> names() {
        Iterator<String> given = PrivateField.TOKENIZER_NAMES.of(tokenizer) instanceof String[] all
                ? Stream.of(all).map(String::valueOf).iterator()
                : Collections.emptyIterator();
        Collection<?> included =
                PrivateField.TOKENIZER_INCLUDED.of(tokenizer) instanceof Collection<?> some ? some : List.of();
        List<String> names = new ArrayList<>();
        for (int left = included.size(); given.hasNext() && names.size() < RecordInput.MOST_CHARS; ) {
            boolean isIncluded = left <= 0 || included.contains(names.size());
            left -= isIncluded ? 1 : 0;
            names.add(isIncluded ? given.next() : "");
        }
        return names;
    }
}
