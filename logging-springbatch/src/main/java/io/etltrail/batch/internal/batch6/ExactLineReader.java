package io.etltrail.batch.internal.batch6;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.file.BufferedReaderFactory;

/**
 * Returns the same lines as the reader that it wraps, and reports each line to a listener with the line break that
 * ended it.
 */
final class ExactLineReader extends BufferedReader {

    private final BufferedReader in;
    private final BiConsumer<String, String> listener;

    /**
     * Set if the wrapped reader is a subclass of {@code BufferedReader}, which may split lines in its own way. Null if
     * this class splits them.
     */
    private final @Nullable String ownLineBreak;

    private final char[] buffer = new char[8_192];
    private int next;
    private int end;

    ExactLineReader(BufferedReader in, BufferedReaderFactory madeBy, BiConsumer<String, String> listener) {
        super(in, 1);
        this.in = in;
        this.listener = listener;
        ownLineBreak = in.getClass() == BufferedReader.class
                ? null
                : Objects.toString(PrivateField.BINARY_LINE_ENDING.of(madeBy), "\n");
    }

    @Override
    public synchronized @Nullable String readLine() throws IOException {
        if (ownLineBreak != null) {
            String line = in.readLine();
            return line == null ? null : report(line, ownLineBreak);
        }
        StringBuilder line = new StringBuilder();
        while (hasMore()) {
            int start = next;
            while (next < end && buffer[next] != '\n' && buffer[next] != '\r') {
                next++;
            }
            line.append(buffer, start, next - start);
            if (next < end) {
                return report(line.toString(), lineBreak());
            }
        }
        return line.isEmpty() ? null : report(line.toString(), "");
    }

    private String lineBreak() throws IOException {
        if (buffer[next++] == '\n') {
            return "\n";
        }
        if (hasMore() && buffer[next] == '\n') {
            next++;
            return "\r\n";
        }
        return "\r";
    }

    private boolean hasMore() throws IOException {
        if (next >= end) {
            end = in.read(buffer);
            next = 0;
        }
        return next < end;
    }

    private String report(String line, String lineBreak) {
        listener.accept(line, lineBreak);
        return line;
    }
}
