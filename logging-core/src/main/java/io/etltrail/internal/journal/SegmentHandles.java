package io.etltrail.internal.journal;

import io.etltrail.internal.AtomicMove;
import io.etltrail.internal.FileIdentity;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;

/** Keeps a journal's segments open. A deleted file lives on while it is open, so it can be copied back to its place. */
final class SegmentHandles implements Closeable {

    /** The default quota is 256 whole segments. Beyond this, the oldest are left unprotected. */
    private static final int MOST = 300;

    private record Handle(FileIdentity identity, RandomAccessFile file) {}

    private final ConcurrentSkipListMap<Path, Handle> handles = new ConcurrentSkipListMap<>();

    synchronized void keep(Path segment) throws IOException {
        if (!handles.containsKey(segment)) {
            RandomAccessFile file = new RandomAccessFile(segment.toFile(), "r");
            handles.put(segment, new Handle(FileIdentity.of(segment), file));
        }
        if (handles.size() > MOST) {
            forget(handles.firstKey());
        }
    }

    synchronized void delete(Path segment) throws IOException {
        forget(segment);
        Files.deleteIfExists(segment);
    }

    synchronized void move(Path draft, Path segment) throws IOException {
        forget(segment);
        AtomicMove.replace(draft, segment);
        keep(segment);
    }

    boolean anyWasDeleted() {
        // The second test skips a file that we have just deleted ourselves, since its handle is removed first.
        return handles.values().stream()
                .anyMatch(handle -> handle.identity().isGone() && handles.containsValue(handle));
    }

    synchronized void restore() throws IOException {
        for (Handle handle : List.copyOf(handles.values())) {
            if (handle.identity().isGone()) {
                Path draft = handle.identity().path().resolveSibling("restoring");
                try {
                    copy(handle.file(), draft);
                    move(draft, handle.identity().path());
                } finally {
                    Files.deleteIfExists(draft);
                }
            }
        }
    }

    private static void copy(RandomAccessFile from, Path to) throws IOException {
        try (FileOutputStream out = new FileOutputStream(to.toFile())) {
            byte[] buffer = new byte[64 * 1024];
            from.seek(0);
            for (int read = from.read(buffer); read > 0; read = from.read(buffer)) {
                out.write(buffer, 0, read);
            }
            out.getFD().sync();
        }
    }

    private void forget(Path segment) throws IOException {
        Handle handle = handles.remove(segment);
        if (handle != null) {
            handle.file().close();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        while (!handles.isEmpty()) {
            forget(handles.firstKey());
        }
    }
}
