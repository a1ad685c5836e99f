package io.etltrail.internal.journal;

import io.etltrail.internal.Ids;
import io.etltrail.internal.OwnerOnly;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of one journal, which this process owns until it closes this. Each start of a process has its own. */
public final class JournalFolder implements Closeable {

    private static final String SEGMENT = ".seg";
    private static final String THINNED = ".thin";
    private static final String LENGTH = ".length";
    private static final String LOSSY = "lossy";
    private static final String RELEASED = "released";
    private static final String RELEASED_END = "released.end";

    private final Path path;
    private final FolderLock lock;
    private final Manifest manifest;
    private final SegmentHandles handles = new SegmentHandles();
    private final SegmentLock segmentLock = new SegmentLock();
    private final AtomicInteger restorations = new AtomicInteger();

    // Copies of what the files named above contain, so that those can be restored.
    private volatile int released;
    private volatile long releasedEnd;
    private volatile boolean lossy;

    private volatile Restorer restorer = () -> {};

    /** Restores the folder if it was deleted, while nothing is being appended. */
    interface Restorer {
        void restoreIfDeleted() throws IOException;
    }

    /**
     * What is known of a dead process's journal without locking it.
     *
     * @param waiting the logs that do not have all of it
     */
    public record Dead(List<Manifest.Log> waiting) {}

    private JournalFolder(Path path, FolderLock lock, Manifest manifest) throws IOException {
        this.path = path;
        this.lock = lock;
        this.manifest = manifest;
        released = (int) readNumber(RELEASED);
        releasedEnd = readNumber(RELEASED_END);
        lossy = Files.exists(path.resolve(LOSSY));
    }

    public static Path root(Path home) {
        return home.resolve("journal");
    }

    public static JournalFolder create(Path home, Manifest manifest) throws IOException {
        Path path = root(home).resolve(Ids.next().toString());
        OwnerOnly.createDirectories(path);
        FolderLock lock = FolderLock.tryAcquire(path, FolderLock.Role.WRITER);
        if (lock == null) {
            throw new IOException("cannot lock " + path);
        }
        try {
            // Only now do others see a journal here, so none can take it for a dead one.
            manifest.write(path);
        } catch (IOException e) {
            lock.close();
            throw e;
        }
        JournalFolder folder = new JournalFolder(path, lock, manifest);
        folder.noteReleased(
                0, JournalPosition.START); // Made now, so that a full disk cannot keep us from freeing space.
        return folder;
    }

    /** The journals of live and dead processes in a home and in its {@link SpareHome}, oldest first. */
    public static List<Path> list(Path home) throws IOException {
        return Stream.concat(listIn(home).stream(), listSpare(home).stream())
                .sorted(Comparator.comparing(Path::getFileName))
                .toList();
    }

    /** The journals that were put elsewhere because the home could not be written, oldest first. */
    public static List<Path> listSpare(Path home) throws IOException {
        Path spare = SpareHome.of(home);
        return SpareHome.isPrivate(spare) ? listIn(spare) : List.of();
    }

    private static List<Path> listIn(Path home) throws IOException {
        if (!Files.isDirectory(root(home))) {
            return List.of();
        }
        try (Stream<Path> folders = Files.list(root(home))) {
            return folders.filter(folder -> folder.getFileName().toString().matches("[0-9a-f-]{36}"))
                    .filter(JournalFolder::exists)
                    .sorted()
                    .toList();
        }
    }

    /** Takes over a journal whose owner is gone. Null if it has an owner, or someone has just finished it. */
    public static @Nullable JournalFolder adopt(Path path) throws IOException {
        FolderLock lock = null;
        JournalFolder adopted = null;
        try {
            lock = FolderLock.tryAcquire(path, FolderLock.Role.DELIVERER);
            if (lock != null) {
                adopted = new JournalFolder(path, lock, Manifest.read(path));
            }
        } catch (NoSuchFileException | FileNotFoundException e) {
            if (Files.exists(path.resolve(Manifest.FILE))) {
                throw e;
            }
        } finally {
            if (lock != null && adopted == null) {
                lock.close();
            }
        }
        return adopted;
    }

    /**
     * Describes a dead process's journal, without changing it or blocking its delivery. Returns null if its process is
     * alive, or if the journal has just been deleted.
     */
    public static @Nullable Dead lookIfDead(Path path) throws IOException {
        try {
            if (FolderLock.hasLiveWriter(path)) {
                return null;
            }
            return new Dead(Manifest.read(path).logs().stream()
                    .filter(log -> !isDelivered(path, log.name()))
                    .toList());
        } catch (NoSuchFileException finished) {
            return null;
        }
    }

    public static boolean exists(Path journal) {
        return Files.exists(journal.resolve(Manifest.FILE));
    }

    public static boolean hasLockFile(Path path) {
        return Files.exists(path.resolve(FolderLock.FILE));
    }

    public static UUID idOf(Path journal) {
        return UUID.fromString(journal.getFileName().toString());
    }

    public UUID id() {
        return idOf(path);
    }

    public Path path() {
        return path;
    }

    public Manifest manifest() {
        return manifest;
    }

    /** How far a log has come, for a provider that cannot say so itself. */
    public long cursor(String log) throws IOException {
        return readNumber(log + ".cursor");
    }

    public void saveCursor(String log, long position) throws IOException {
        writeNumber(log + ".cursor", position);
    }

    public boolean isDelivered(String log) {
        return isDelivered(path, log);
    }

    private static boolean isDelivered(Path journal, String log) {
        return Files.exists(journal.resolve(log + ".done"));
    }

    public void markDelivered(String log) throws IOException {
        Files.write(path.resolve(log + ".done"), new byte[0]);
    }

    Path segment(int number) {
        return path.resolve(name(number, SEGMENT));
    }

    Path thinned(int number) {
        return path.resolve(name(number, THINNED));
    }

    int firstSegment() {
        return released;
    }

    SegmentHandles handles() {
        return handles;
    }

    SegmentLock segmentLock() {
        return segmentLock;
    }

    void restoreWith(Restorer ofItsJournal) {
        restorer = ofItsJournal;
    }

    /** Recreates a live journal's files if somebody has deleted any. For a dead journal it does nothing. */
    public void restoreIfDeleted() throws IOException {
        restorer.restoreIfDeleted();
    }

    boolean wasDeleted() {
        return lock.wasDeleted() || Files.notExists(path.resolve(Manifest.FILE)) || handles.anyWasDeleted();
    }

    /** Returns how many of the segments before the given one could not be restored. */
    int restore(int currentSegment) throws IOException {
        OwnerOnly.createDirectories(path);
        if (lock.wasDeleted()) {
            lock.renew();
        }
        noteReleased(released, releasedEnd);
        if (lossy) {
            markLossy();
        }
        try {
            handles.restore();
        } finally {
            restorations.incrementAndGet();
        }
        manifest.write(path);
        return (int) IntStream.range(released, currentSegment)
                .filter(number -> Files.notExists(segment(number)) && Files.notExists(thinned(number)))
                .filter(number -> number >= released) // It has not been released meanwhile.
                .count();
    }

    /**
     * How often the files were restored. When it changes, a reader must reopen its segment, because it may have the
     * deleted file, which no longer grows.
     */
    int restorations() {
        return restorations.get();
    }

    /** Where the journal ends, or was known to have ended before it was cut. */
    long end() throws IOException {
        return endOf(path);
    }

    /** Like {@link #end}, for any journal, including another process's. */
    public static long endOf(Path journal) throws IOException {
        int last = segmentFiles(journal).stream()
                .mapToInt(JournalFolder::numberOf)
                .max()
                .orElse(-1);
        if (last < 0) {
            return JournalPosition.START;
        }
        long length = journal.resolve(name(last, SEGMENT)).toFile().length();
        return JournalPosition.of(last, (int) Math.max(readNumber(journal.resolve(name(last, LENGTH))), length));
    }

    /** How many bytes of a journal lie after a position. The journal may be another process's. */
    public static long bytesAfter(Path journal, long position) throws IOException {
        long bytes = 0;
        for (Path file : segmentFiles(journal)) {
            if (!file.toString().endsWith(LENGTH) && numberOf(file) >= JournalPosition.segment(position)) {
                int passed = numberOf(file) == JournalPosition.segment(position) ? JournalPosition.offset(position) : 0;
                bytes += Math.max(0, file.toFile().length() - passed);
            }
        }
        return bytes;
    }

    /**
     * The segment's length when it was last forced to disk. It reveals a segment that was truncated exactly between two
     * frames.
     */
    int recordedLength(int number) throws IOException {
        return (int) readNumber(name(number, LENGTH));
    }

    private void recordLength(int number, int length) throws IOException {
        writeNumber(name(number, LENGTH), length);
    }

    /** Notes that something could not be journaled. An empty file fits on a disk that is full. */
    public void markLossy() {
        lossy = true;
        try {
            Files.write(path.resolve(LOSSY), new byte[0]);
        } catch (IOException e) {
            // The runs' own entries say the same, if they ever get out.
        }
    }

    boolean isLossy() {
        return lossy;
    }

    /** Deletes the oldest segment, and records that this was intended, so that readers do not take it for damage. */
    void release(int number, long end) throws IOException {
        restoreIfDeleted();
        segmentLock.change(() -> {
            noteReleased(number + 1, end);
            for (String kind : List.of(SEGMENT, THINNED, LENGTH)) {
                handles.delete(path.resolve(name(number, kind)));
            }
        });
    }

    /** Puts a rewritten segment in the place of the whole one, or of one that was rewritten before. */
    void replace(int number, Path draft) throws IOException {
        segmentLock.change(() -> {
            handles.move(draft, thinned(number));
            handles.delete(segment(number));
        });
    }

    private void noteReleased(int segments, long end) throws IOException {
        synchronized (handles) {
            // The larger values win, as a restore may run at the same time.
            releasedEnd = Math.max(releasedEnd, end);
            released = Math.max(released, segments);
            writeNumber(RELEASED_END, releasedEnd);
            writeNumber(RELEASED, released);
        }
    }

    private static String name(int number, String kind) {
        return String.format(Locale.ROOT, "%08d%s", number, kind);
    }

    private static int numberOf(Path segmentFile) {
        return Integer.parseInt(segmentFile.getFileName().toString().substring(0, 8));
    }

    private static List<Path> segmentFiles(Path journal) throws IOException {
        try (Stream<Path> files = Files.list(journal)) {
            return files.filter(file -> file.getFileName().toString().matches("\\d{8}\\.(seg|thin|length)"))
                    .toList();
        }
    }

    /** Whether the position is the end of a released segment. Format 1 did not note where those ended. */
    boolean isEndOfReleased(long position) {
        return JournalPosition.segment(position) < released
                && JournalPosition.offset(position) > 0
                && position >= releasedEnd;
    }

    /** Forces a segment to disk, and only then records its length. */
    void sync(int number, int knownLength) throws IOException {
        segmentLock.betweenChanges(() -> {
            boolean interrupted = Thread.interrupted(); // The flag would close the channel.
            // Windows forces a file only through a handle that may write. A RandomAccessFile would make a missing one.
            try (FileChannel file = FileChannel.open(segment(number), StandardOpenOption.WRITE)) {
                int length = (int) Math.min(knownLength, file.size());
                file.force(true);
                recordLength(number, length);
            } catch (NoSuchFileException released) {
                // It is gone, or was forced to disk as it was thinned.
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        });
    }

    private long readNumber(String name) throws IOException {
        return readNumber(path.resolve(name));
    }

    private static long readNumber(Path file) throws IOException {
        try {
            return Long.parseLong(Files.readString(file).strip());
        } catch (NoSuchFileException | NumberFormatException neverWritten) {
            return 0;
        }
    }

    /** Overwrites the number in place with a fixed width, so that neither a kill nor a full disk leaves half of it. */
    private void writeNumber(String name, long number) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.resolve(name).toFile(), "rw")) {
            file.write(String.format(Locale.ROOT, "%019d", number).getBytes(StandardCharsets.US_ASCII));
        }
    }

    /** Deletes the journal if every log has all of it, and releases its lock. */
    @Override
    public void close() throws IOException {
        boolean finished = manifest.logs().stream().allMatch(log -> isDelivered(log.name()));
        try (lock) {
            handles.close();
            if (finished) {
                // The manifest is deleted last, so that after a crash the next process still finds the journal and
                // finishes deleting it.
                segmentLock.change(() -> deleteInOrder(SEGMENT, THINNED, Manifest.FILE));
            }
        }
        if (finished) {
            // Without its manifest the folder is no journal, so failures are ignored. On Windows a file stays if it is
            // open, as when another process is testing the lock.
            filesEndingIn("").forEach(file -> file.toFile().delete());
            path.toFile().delete();
        }
    }

    private void deleteInOrder(String... suffixes) throws IOException {
        for (String suffix : suffixes) {
            for (Path file : filesEndingIn(suffix)) {
                Files.deleteIfExists(file);
            }
        }
    }

    private List<Path> filesEndingIn(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }
}
