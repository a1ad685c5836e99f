package io.etltrail.internal.scope;

import io.etltrail.internal.Jvm;
import io.etltrail.internal.Text;
import io.etltrail.spi.InputUse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files and addresses that one step reads, and how many rows each gave. Any thread may call it. */
public final class StepInputs {

    /** When this many inputs have changed, they are journaled without waiting for a chunk, so frames stay small. */
    private static final int MOST_PER_FRAME = 1_000;

    /** Matches the user name and password in a URL. Both are removed, since a user name alone may be a token. */
    private static final Pattern USER_INFO = Pattern.compile("(?<=://)[^/?#\\s]*@");

    private final StepScope step;
    private final Map<String, Input> bySource = new ConcurrentHashMap<>();
    private final Queue<Input> changed = new ConcurrentLinkedQueue<>();
    private final AtomicInteger changedCount = new AtomicInteger();

    /** The file that user code has last said it reads. */
    private volatile @Nullable Input current;

    private static final class Input {

        final String source;
        final AtomicLong rows = new AtomicLong();
        final AtomicBoolean isQueued = new AtomicBoolean();
        volatile @Nullable FileFingerprint fingerprint;

        Input(String source) {
            this.source = source;
        }

        InputUse use() {
            FileFingerprint file = fingerprint;
            return file == null
                    ? new InputUse(source, null, null, rows.get())
                    : new InputUse(source, file.sizeBytes(), file.checksum(), rows.get());
        }
    }

    StepInputs(StepScope step) {
        this.step = step;
    }

    /** Notes a file that the step reads, and returns its source: the full, normalised path. */
    public String addFile(Path file) {
        Input input = input(sourceOf(file));
        FileFingerprint fingerprint = fingerprint(file);
        if (fingerprint != null && fingerprint != input.fingerprint) {
            input.fingerprint = fingerprint;
            fingerprint.whenHashed(() -> {
                noteChange(input);
                step.checksumIsKnown();
            });
        }
        noteChange(input);
        return input.source;
    }

    String sourceOf(Path file) {
        String path = file.toAbsolutePath().normalize().toString();
        return nameOf(path, step.redactor().secrets().maskPath(path));
    }

    private String nameOf(String path, String masked) {
        return step.run().sourceNames().of(path, Text.fit(masked, Text.VALUE_LIMIT));
    }

    /**
     * Returns the file's fingerprint. It hashes the file on this thread only if the step must know whether the file is
     * new.
     */
    @Nullable
    FileFingerprint fingerprint(Path file) {
        return step.run().fingerprints().of(file, sourceOf(file), step.wantsNewInput());
    }

    void makeCurrent(String source) {
        current = input(source);
    }

    /** Counts rows of unknown origin for the file that user code has named, if it has. */
    public void countRowsOfCurrent(long rows) {
        Input input = current;
        if (input != null) {
            input.rows.addAndGet(rows);
            noteChange(input);
        }
    }

    /** Notes any other input, and returns its source: the address without its credentials and secrets. */
    public String addAddress(String address) {
        String stripped = step.redactor().secrets().stripAddress(address);
        // An address with another login or a renewed signature in its query is still the same input.
        String path = USER_INFO.matcher(address).replaceAll("").split("\\?", 2)[0];
        Input input = input(nameOf(path, USER_INFO.matcher(stripped).replaceAll("")));
        noteChange(input);
        return input.source;
    }

    /** Counts one row of a source that {@link #addFile} or {@link #addAddress} returned. */
    public void countRow(String source) {
        Input input = input(source);
        input.rows.incrementAndGet();
        noteChange(input);
    }

    /**
     * On Windows, waits until the step's files are no longer open for hashing. Until then the job could neither replace
     * them nor delete their folder.
     */
    void awaitClosingOfFiles() {
        if (Jvm.IS_ON_WINDOWS) {
            List<FileFingerprint> files = bySource.values().stream()
                    .map(input -> input.fingerprint)
                    .filter(Objects::nonNull)
                    .toList();
            step.runtime.hasher().awaitClosing(files);
        }
    }

    boolean hasChanges() {
        return !changed.isEmpty();
    }

    /** The inputs that have changed since the last call. One thread calls it at a time. */
    List<InputUse> takeChanged() {
        int count = changedCount.getAndSet(0);
        if (count == 0) {
            return List.of();
        }
        List<InputUse> uses = new ArrayList<>(count);
        while (uses.size() < count) {
            Input input = changed.remove();
            input.isQueued.set(false); // Before it is read, so that a change in between queues it again.
            uses.add(input.use());
        }
        return uses;
    }

    private Input input(String source) {
        Input known = bySource.get(source);
        return known != null ? known : bySource.computeIfAbsent(source, Input::new);
    }

    private void noteChange(Input input) {
        if (!input.isQueued.get() && input.isQueued.compareAndSet(false, true)) {
            changed.add(input);
            if (changedCount.incrementAndGet() >= MOST_PER_FRAME) {
                step.publishInputs();
            }
        }
    }
}
