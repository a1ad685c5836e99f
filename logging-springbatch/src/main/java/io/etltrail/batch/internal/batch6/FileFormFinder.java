package io.etltrail.batch.internal.batch6;

import io.etltrail.FileForm;
import io.etltrail.spi.RecordInput;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.file.BufferedReaderFactory;
import org.springframework.batch.infrastructure.item.file.FlatFileItemReader;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.separator.RecordSeparatorPolicy;
import org.springframework.core.io.Resource;

/**
 * Finds the encoding, header, line separator and columns of the file that a reader has open, so that a reject file can
 * have the same format. The reader is already past the header when the step reports its first read, so a second reader
 * with the same settings reads the start of the file again.
 */
final class FileFormFinder {

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final StringBuilder header = new StringBuilder();
    private String lineSeparator = "";
    private Charset charset;

    private FileFormFinder(Charset charset) {
        this.charset = charset;
    }

    /** It never throws, as it runs inside the job's read. */
    static FileForm of(
            FlatFileItemReader<?> reader,
            Resource resource,
            String encoding,
            BufferedReaderFactory factory,
            RecordSeparatorPolicy policy) {
        FileFormFinder finder = new FileFormFinder(StandardCharsets.UTF_8);
        int linesToSkip = PrivateField.FILE_READER_SKIP.of(reader) instanceof Integer lines ? lines : 0;
        String header = linesToSkip == 0 ? "" : null;
        try {
            finder.charset = Charset.forName(encoding);
            // A stream or a pipe can be read only once.
            if (!resource.isOpen() && (!resource.isFile() || resource.getFile().isFile())) {
                finder.readHeader(reader, resource, linesToSkip, factory, policy);
                header = finder.header.length() > RecordInput.MOST_CHARS ? null : finder.header.toString();
            }
        } catch (IOException | RuntimeException e) {
            // The failed lines are still kept, and the reject file comes with a warning that it lacks the header.
        }
        String lineSeparator = finder.lineSeparator.isEmpty() ? "\n" : finder.lineSeparator;
        return LineFields.of(FileLines.mapperOf(reader)).form(finder.charset, header, lineSeparator);
    }

    private void readHeader(
            FlatFileItemReader<?> reader,
            Resource resource,
            int linesToSkip,
            BufferedReaderFactory factory,
            RecordSeparatorPolicy policy)
            throws IOException {
        StringBuilder text = new StringBuilder();
        try (BufferedReader lines =
                new ExactLineReader(factory.create(resource, charset.name()), factory, (line, end) -> {
                    text.append(line).append(end);
                    lineSeparator = end.isEmpty() ? lineSeparator : end;
                })) {
            FlatFileItemReader<String> second = new FlatFileItemReaderBuilder<String>()
                    .saveState(false)
                    .resource(resource)
                    .lineMapper((line, number) -> line)
                    .build();
            second.setBufferedReaderFactory((unused, encoding) -> lines);
            second.setRecordSeparatorPolicy(policy);
            second.setLinesToSkip(linesToSkip);
            if (PrivateField.FILE_READER_COMMENTS.of(reader) instanceof String[] comments) {
                second.setComments(comments);
            }
            second.open(new ExecutionContext());
            header.append(text);
            if (linesToSkip == 0) {
                var unused = lines.readLine(); // Read one line to learn the line separator.
            }
        }
        addByteOrderMark(resource, text);
    }

    /**
     * Adds the file's byte-order mark to the header if the decoder or the user's factory removed it, so that the reject
     * file has it too.
     */
    private void addByteOrderMark(Resource resource, StringBuilder text) throws IOException {
        try (InputStream in = resource.getInputStream()) {
            byte[] start = in.readNBytes(4);
            for (String name : List.of("UTF-8", "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")) {
                Charset marked = Charset.forName(name);
                byte[] mark = BYTE_ORDER_MARK.getBytes(marked);
                if (Arrays.equals(mark, 0, mark.length, start, 0, Math.min(start.length, mark.length))) {
                    String decoded = new String(mark, charset);
                    if (decoded.isEmpty() || text.indexOf(decoded) != 0) {
                        charset = marked;
                        header.insert(0, BYTE_ORDER_MARK);
                    }
                    return;
                }
            }
        }
    }
}
