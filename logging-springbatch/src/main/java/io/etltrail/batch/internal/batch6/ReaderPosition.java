package io.etltrail.batch.internal.batch6;

import io.etltrail.integration.TrackedStep;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemStreamSupport;
import org.springframework.batch.infrastructure.item.database.AbstractPagingItemReader;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.core.io.Resource;

/**
 * The saved position of a step's reader, as it was when the step began.
 *
 * <p>Batch's readers also count the last read, which only finds the end of the input. That is harmless if the step
 * completes. But a breached expectation fails the step after that read, and the restart would then skip a row.
 * {@link #rewindTo} corrects the position.
 */
final class ReaderPosition {

    static final String ROWS = ".read.count";
    private static final String FILES = ".resourceIndex";
    private static final String LAST_KEY = ".start.after";

    private final ExecutionContext context;
    private final Map<String, Integer> atStart;

    ReaderPosition(ExecutionContext context) {
        this.context = context;
        atStart = saved();
    }

    boolean wasSaved() {
        return atStart.values().stream().anyMatch(place -> place > 0);
    }

    /**
     * Tells a restarted step where its reader begins if it has no saved position. A file reader begins at the first
     * line. A query or a custom reader may begin there too, or may leave out the finished rows by itself, for example
     * by a status column.
     */
    void reportIfUnsaved(TrackedStep step, StepShape shape) {
        List<Object> readers = Delegates.of(shape.reader(), ItemReader.class);
        if (wasSaved() || readers.isEmpty()) {
            return;
        }
        if (readers.stream().allMatch(ReaderPosition::isOfBatch)
                && readers.stream().anyMatch(InputFiles::isFileReader)) {
            step.startsOver();
        } else if (readers.stream().noneMatch(ItemStream.class::isInstance)
                || readers.stream().anyMatch(ReaderPosition::hasSavingOff)) {
            step.mayStartOver();
        }
    }

    private static boolean isOfBatch(Object reader) {
        return reader.getClass().getName().startsWith("org.springframework.batch.");
    }

    private static boolean hasSavingOff(Object reader) {
        return reader instanceof AbstractItemCountingItemStreamItemReader<?> counting && !counting.isSaveState();
    }

    /** Sets the saved position to just after the rows that the step has read. */
    void rewindTo(long rowsRead, StepShape shape) {
        List<Object> readers = Delegates.of(shape.reader(), ItemReader.class);
        Set<String> pastLastFile = pastLastFile(readers);
        saved().forEach((key, place) -> {
            if (rowsRead == 0 && !atStart.containsKey(key)) {
                context.remove(key);
            } else if (isAtEndOfPage(key, place, readers)) {
                // Leave it. The reader resumes after its last key, and a position inside a page would make it skip
                // rows.
            } else if (rowsRead == 0) {
                context.put(key, atStart.get(key));
            } else if (pastLastFile.contains(key)
                    ? place < context.getInt(key + ".max", Integer.MAX_VALUE)
                    : key.endsWith(ROWS) && place == atStart.getOrDefault(key, 0) + rowsRead + 1) {
                context.putInt(key, place - 1);
            }
        });
    }

    /**
     * Returns the context keys of each multi-resource reader that has finished, and of its delegates. Such a reader
     * ends one file too far, and its delegate one row too far. The restart would find no such file, or skip the first
     * rows of a new one.
     */
    private Set<String> pastLastFile(List<Object> readers) {
        Set<String> keys = new HashSet<>();
        for (Object reader : readers) {
            if (PrivateField.MULTI_READER_RESOURCES.of(reader) instanceof Resource[] files
                    && context.getInt(nameOf(reader) + FILES, -1) == files.length) {
                keys.add(nameOf(reader) + FILES);
                Delegates.of(reader, ItemReader.class).forEach(delegate -> keys.add(nameOf(delegate) + ROWS));
            }
        }
        return keys;
    }

    private boolean isAtEndOfPage(String key, int place, List<Object> readers) {
        return readers.stream()
                .anyMatch(reader -> reader instanceof AbstractPagingItemReader<?> paging
                        && key.equals(nameOf(reader) + ROWS)
                        && context.containsKey(nameOf(reader) + LAST_KEY)
                        && place % paging.getPageSize() == 0);
    }

    private static String nameOf(Object reader) {
        return reader instanceof ItemStreamSupport stream ? String.valueOf(stream.getName()) : "";
    }

    private Map<String, Integer> saved() {
        Map<String, Integer> places = new HashMap<>();
        for (Map.Entry<String, Object> entry : context.entrySet()) {
            if ((entry.getKey().endsWith(ROWS) || entry.getKey().endsWith(FILES))
                    && entry.getValue() instanceof Integer place) {
                places.put(entry.getKey(), place);
            }
        }
        return places;
    }
}
