package io.etltrail.batch.internal.batch6;

import io.etltrail.FileForm;
import io.etltrail.spi.RecordInput;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.file.BufferedReaderFactory;
import org.springframework.batch.infrastructure.item.file.FlatFileItemReader;
import org.springframework.batch.infrastructure.item.file.separator.RecordSeparatorPolicy;
import org.springframework.core.io.Resource;
import org.springframework.util.function.SingletonSupplier;

/**
 * Collects the original text of each record of one flat-file reader. The line mapper sees a record only after the
 * separator policy has changed it. So this class wraps the reader's input to get the text, and wraps the policy to
 * learn where each record ends.
 */
final class RawLines implements BufferedReaderFactory, RecordSeparatorPolicy {

    /** One for each thread, because the threads of a step can share a reader. */
    private static final ThreadLocal<Collected> COLLECTED = ThreadLocal.withInitial(Collected::new);

    private static final AtomicInteger INSTALLED = new AtomicInteger();

    private final FlatFileItemReader<?> reader;
    private final BufferedReaderFactory factory;
    private final RecordSeparatorPolicy policy;

    private static final class Collected {
        final StringBuilder text = new StringBuilder();
        String lineBreak = "";
        boolean continues;

        /** Null once the text is taken. */
        @Nullable
        FileForm form;
    }

    private RawLines(FlatFileItemReader<?> reader, BufferedReaderFactory factory, RecordSeparatorPolicy policy) {
        this.reader = reader;
        this.factory = factory;
        this.policy = policy;
    }

    /**
     * Installs the wrappers in a reader, which may be open already. Returns the action that removes them, or empty if
     * nothing was installed.
     */
    static synchronized Optional<Runnable> install(FlatFileItemReader<?> reader) {
        if (!(PrivateField.FILE_READER_FACTORY.of(reader) instanceof BufferedReaderFactory factory)
                || !(PrivateField.FILE_READER_POLICY.of(reader) instanceof RecordSeparatorPolicy policy)
                || factory instanceof RawLines) {
            return Optional.empty();
        }
        RawLines raw = new RawLines(reader, factory, policy);
        reader.setBufferedReaderFactory(raw);
        reader.setRecordSeparatorPolicy(raw);
        if (PrivateField.FILE_READER_INPUT.of(reader) instanceof BufferedReader open
                && PrivateField.FILE_READER_RESOURCE.of(reader) instanceof Resource resource
                && PrivateField.FILE_READER_ENCODING.of(reader) instanceof String encoding) {
            PrivateField.FILE_READER_INPUT.set(reader, raw.collecting(open, resource, encoding));
        }
        INSTALLED.incrementAndGet();
        return Optional.of(raw::uninstall);
    }

    /** Lets callers skip the thread-local lookup while no step keeps inputs. */
    static boolean isInAnyReader() {
        return INSTALLED.get() > 0;
    }

    /** Returns the record that the calling thread has just read, or null if there is none or it was already taken. */
    static @Nullable RecordInput take() {
        Collected collected = COLLECTED.get();
        FileForm form = collected.form;
        collected.form = null;
        return form == null ? null : RecordInput.line(collected.text.toString(), form);
    }

    static void forgetThread() {
        COLLECTED.remove();
    }

    @Override
    public BufferedReader create(Resource resource, String encoding) throws IOException {
        return collecting(factory.create(resource, encoding), resource, encoding);
    }

    @Override
    public boolean isEndOfRecord(String record) {
        boolean isEnd = policy.isEndOfRecord(record);
        COLLECTED.get().continues = !isEnd;
        return isEnd;
    }

    @Override
    public String preProcess(String record) {
        return policy.preProcess(record);
    }

    @Override
    public String postProcess(String record) {
        return policy.postProcess(record);
    }

    private void uninstall() {
        INSTALLED.decrementAndGet();
        if (PrivateField.FILE_READER_FACTORY.of(reader) == this) {
            reader.setBufferedReaderFactory(factory);
        }
        if (PrivateField.FILE_READER_POLICY.of(reader) == this) {
            reader.setRecordSeparatorPolicy(policy);
        }
    }

    private BufferedReader collecting(BufferedReader in, Resource resource, String encoding) {
        if (in instanceof ExactLineReader) {
            return in; // An earlier step has left it open.
        }
        Supplier<FileForm> form =
                SingletonSupplier.of(() -> FileFormFinder.of(reader, resource, encoding, factory, policy));
        return new ExactLineReader(in, factory, (line, lineBreak) -> collect(line, lineBreak, form.get()));
    }

    /**
     * A line that does not continue a record replaces the collected text. That discards comments, the header and the
     * lines that a restart skips.
     */
    private static void collect(String line, String lineBreak, FileForm form) {
        Collected collected = COLLECTED.get();
        if (!collected.continues || collected.form == null) {
            collected.text.setLength(0);
            collected.lineBreak = "";
        }
        if (collected.text.length() <= RecordInput.MOST_CHARS) {
            collected
                    .text
                    .append(collected.lineBreak)
                    .append(line, 0, Math.min(line.length(), RecordInput.MOST_CHARS + 1));
        }
        collected.lineBreak = lineBreak;
        collected.continues = false;
        collected.form = form;
    }
}
