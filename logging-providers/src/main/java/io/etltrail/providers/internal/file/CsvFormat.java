package io.etltrail.providers.internal.file;

import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.etltrail.internal.Formulas;
import io.etltrail.providers.internal.EntryFields;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.Source;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** RFC 4180 in UTF-8, in which no cell is a formula. */
final class CsvFormat implements FileFormat {

    private static final String LINE_END = "\r\n";

    private final ByteBuilder out;
    private final boolean ofRecords;
    private final CsvWriter csv;
    private final StringWriter attributes = new StringWriter();
    private final JsonGenerator json = JsonFormat.generator(attributes);
    private final CachedTimeFormat<byte[]> started = new CachedTimeFormat<>(time -> bytes("," + time));
    private final CachedTimeFormat<byte[]> ended = new CachedTimeFormat<>(time -> bytes("," + time + LINE_END));

    CsvFormat(ByteBuilder out, boolean ofRecords) {
        this.out = out;
        this.ofRecords = ofRecords;
        QuoteStrategy quoting = new QuoteStrategy() {
            @Override
            public boolean quoteValue(int line, int field, String value) {
                return Formulas.mayBeSplit(value);
            }
        };
        csv = CsvWriter.builder().quoteStrategy(quoting).bufferSize(0).build(out.utf8());
    }

    @Override
    public byte[] header() {
        List<String> names = ofRecords
                ? Stream.concat(EntryFields.SOURCE.stream(), EntryFields.ROW.stream())
                        .toList()
                : EntryFields.EVENT;
        return bytes(String.join(",", names) + LINE_END);
    }

    @Override
    public void write(Entry entry) {
        if (entry instanceof EventEntry event) {
            writeLine(EntryFields.of(event));
        }
    }

    @Override
    public RowWriter rowsOf(Source step) {
        int start = out.size();
        writeLine(EntryFields.of(step));
        out.drop(LINE_END.length());
        out.write(',');
        byte[] shared = out.takeFrom(start);
        return row -> {
            out.write(shared);
            RecordRow.Rejection why = row.rejection();
            csv.writeRecord(
                    Long.toString(row.position()),
                    cell(row.key()),
                    row.outcome().name(),
                    why == null ? "" : why.phase().name(),
                    why == null ? "" : cell(why.code()),
                    why == null ? "" : cell(why.message()),
                    row.attributes().isEmpty() ? "" : asJson(row.attributes()));
            out.drop(LINE_END.length());
            out.write(started.of(row.startedAtMs()));
            out.write(ended.of(row.endedAtMs()));
        };
    }

    private void writeLine(Map<String, @Nullable Object> fields) {
        csv.writeRecord(fields.values().stream().map(CsvFormat::cell).toList());
    }

    private String asJson(Map<String, String> values) throws IOException {
        attributes.getBuffer().setLength(0);
        JsonFormat.writeValue(json, values);
        json.flush();
        return Formulas.guardJson(attributes.toString());
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String cell(@Nullable Object value) {
        return value == null ? "" : Formulas.guard(value.toString());
    }
}
