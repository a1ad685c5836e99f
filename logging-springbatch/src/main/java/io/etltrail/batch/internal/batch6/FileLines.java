package io.etltrail.batch.internal.batch6;

import io.etltrail.integration.RecordTracker;
import io.etltrail.integration.TrackedStep;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow.Origin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.PeekableItemReader;
import org.springframework.batch.infrastructure.item.file.FlatFileItemReader;
import org.springframework.batch.infrastructure.item.file.LineMapper;
import org.springframework.core.io.Resource;

/**
 * Finds the file and line number of each item of one step. No Batch callback provides them, so this wraps the line
 * mapper of each flat-file reader inside the step's reader. The mapper receives the line number on the thread that
 * reads.
 */
final class FileLines {
    private static final ThreadLocal<MappedLines> MAPPED = ThreadLocal.withInitial(MappedLines::new);

    private final TrackedStep step;
    private final StepShape shape;
    private final Map<Resource, String> sources = new ConcurrentHashMap<>();

    /** The files that the step will have read if it succeeds, including those that turn out to be empty. */
    private final List<Resource> expected = new ArrayList<>();

    private final List<Runnable> uninstall = new ArrayList<>();

    private volatile Search search = Search.FIRST;

    /**
     * Whether the last mapped line may belong to another item than the one returned, as with a reader that reads ahead.
     */
    private volatile boolean isOutOfStep;

    /**
     * Whether to search for flat-file readers before the next read. One search is not enough, because a wrapper can
     * create a new reader or replace its mapper.
     */
    private enum Search {
        FIRST,
        AGAIN,
        NOT_NOW,
        NEVER
    }

    /**
     * A line that has gone through a mapper.
     *
     * @param item null if the mapper threw
     * @param text null unless the step keeps inputs
     * @param fields its values by name, if the mapper threw
     */
    private record Line(
            Resource resource,
            int number,
            @Nullable Object item,
            @Nullable RecordInput text,
            Map<String, String> fields) {}

    /** The last two lines that one thread has mapped. A reader that peeks returns the item of the earlier one. */
    private static final class MappedLines {
        @Nullable
        Line newest;

        @Nullable
        Line previous;

        int sinceReadBegan;
    }

    FileLines(TrackedStep step, StepShape shape) {
        this.step = step;
        this.shape = shape;
    }

    void beforeRead() {
        if (search == Search.FIRST || search == Search.AGAIN) {
            findReaders();
        }
        if (search != Search.NEVER) {
            MAPPED.get().sinceReadBegan = 0;
        }
    }

    void tellRead(Object item, RecordTracker records) {
        Line line = lineOf(item);
        records.read(item, line == null ? null : originOf(line), line == null ? null : line.text());
    }

    void tellFailure(Exception error, RecordTracker records) {
        Line line = lineOfFailure();
        String place = ReadErrors.place(error);
        RecordInput text = line == null ? null : line.text();
        if (line != null && !line.fields().isEmpty()) {
            records.fieldsOf(error, line.fields());
        } else if (line == null && step.keepsFailedInputs() && place != null) {
            text = RawLines.take(); // An unterminated record never reaches the mapper.
        }
        Origin origin = line == null ? null : originOf(line);
        records.readFailed(error, place, origin, text, ReadErrors.isOfTheSource(error));
    }

    /** Returns the reader's original line mapper, without our wrapper. */
    static @Nullable Object mapperOf(FlatFileItemReader<?> reader) {
        Object mapper = PrivateField.FILE_READER_MAPPER.of(reader);
        return mapper instanceof LineTrackingMapper<?> tracking ? tracking.mapper() : mapper;
    }

    /**
     * Returns the item's line, or null if it is unknown. If a wrapper built the item from several lines or has peeked,
     * only the file is certain, and the line number is 0.
     */
    private @Nullable Line lineOf(Object item) {
        if (search == Search.NEVER) {
            return null;
        }
        MappedLines mapped = MAPPED.get();
        Line newest = mapped.newest;
        Line previous = mapped.previous;
        if (newest != null && newest.item() == item && (isOutOfStep || mapped.sinceReadBegan > 0)) {
            return newest;
        }
        if (mapped.sinceReadBegan > 1) {
            isOutOfStep = true;
        }
        if (previous != null && previous.item() == item && isOutOfStep) {
            return previous;
        }
        if (newest == null || mapped.sinceReadBegan == 0) {
            search = Search.AGAIN;
            return null;
        }
        if (mapped.sinceReadBegan == 1 && !isOutOfStep) {
            return newest;
        }
        return previous != null && previous.resource() == newest.resource()
                ? new Line(newest.resource(), 0, item, null, Map.of())
                : null;
    }

    private @Nullable Line lineOfFailure() {
        MappedLines mapped = search == Search.NEVER ? null : MAPPED.get();
        Line line = mapped == null || mapped.sinceReadBegan == 0 ? null : mapped.newest;
        return line == null || line.item() != null ? null : line;
    }

    synchronized void close(boolean succeeded) {
        MAPPED.remove();
        RawLines.forgetThread();
        uninstall.forEach(Runnable::run);
        uninstall.clear();
        if (succeeded) {
            expected.stream().filter(Resource::exists).forEach(this::sourceOf);
        }
    }

    private Origin originOf(Line line) {
        return new Origin(sourceOf(line.resource()), line.number());
    }

    private String sourceOf(Resource resource) {
        String known = sources.get(resource);
        return known != null ? known : sources.computeIfAbsent(resource, this::register);
    }

    private String register(Resource resource) {
        try {
            if (resource.isFile()) {
                Path file = resource.getFile().toPath();
                return step.addInput(file);
            }
            return step.addInput(resource.getURL().toString());
        } catch (IOException hasNoAddress) {
            return step.addInput(resource.getDescription());
        }
    }

    private synchronized void findReaders() {
        List<Object> readers = Delegates.of(shape.reader(), ItemReader.class);
        boolean foundOne = false;
        for (Object reader : readers) {
            if (reader instanceof PeekableItemReader) {
                isOutOfStep = true;
            }
            if (reader instanceof FlatFileItemReader<?> file) {
                foundOne |= LineTrackingMapper.install(file);
                if (step.keepsFailedInputs()) {
                    RawLines.install(file).ifPresent(uninstall::add);
                }
            }
        }
        if (search == Search.FIRST && foundOne) {
            expect(readers);
        }
        // A wrapper may make its reader only in its first read.
        search = foundOne ? Search.NOT_NOW : search == Search.FIRST ? Search.AGAIN : Search.NEVER;
    }

    /**
     * Notes the files that the step is going to read. On a restart, a multi-resource reader continues at the file where
     * it stopped.
     */
    private void expect(List<Object> readers) {
        for (Object reader : readers) {
            if (PrivateField.MULTI_READER_RESOURCES.of(reader) instanceof Resource[] all
                    && PrivateField.MULTI_READER_INDEX.of(reader) instanceof Integer index) {
                expected.addAll(List.of(all).subList(Math.min(all.length, Math.max(0, index)), all.length));
                return; // Its delegate may still have the last file of an earlier run.
            }
            if (PrivateField.FILE_READER_RESOURCE.of(reader) instanceof Resource one) {
                expected.add(one);
            }
        }
    }

    private record LineTrackingMapper<T>(FlatFileItemReader<T> reader, LineMapper<T> mapper) implements LineMapper<T> {
        @SuppressWarnings("unchecked")
        static synchronized <T> boolean install(FlatFileItemReader<T> reader) {
            Object mapper = PrivateField.FILE_READER_MAPPER.of(reader);
            if (mapper instanceof LineMapper && !(mapper instanceof LineTrackingMapper)) {
                PrivateField.FILE_READER_MAPPER.set(reader, new LineTrackingMapper<>(reader, (LineMapper<T>) mapper));
            }
            return mapper != null;
        }

        @Override
        public T mapLine(String line, int number) throws Exception {
            T item = null;
            try {
                item = mapper.mapLine(line, number);
                return item;
            } finally {
                if (PrivateField.FILE_READER_RESOURCE.of(reader) instanceof Resource resource) {
                    MappedLines mapped = MAPPED.get();
                    mapped.previous = mapped.newest;
                    mapped.newest = new Line(
                            resource,
                            number,
                            item,
                            RawLines.isInAnyReader() ? RawLines.take() : null,
                            item == null ? LineFields.of(mapper).valuesIn(line) : Map.of());
                    mapped.sinceReadBegan++;
                }
            }
        }
    }
}
