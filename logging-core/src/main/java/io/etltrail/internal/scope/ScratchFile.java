package io.etltrail.internal.scope;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A temporary file for what does not fit in memory. Where the system allows it, the file is unlinked as soon as it is
 * open, so a kill leaves nothing behind.
 */
final class ScratchFile {

    private final Path path;

    // Not a FileChannel, which an interrupt of the job's thread would close.
    private final RandomAccessFile file;

    ScratchFile(Path folder, long zeros) throws IOException {
        path = Files.createTempFile(folder, "scratch", null);
        try {
            file = new RandomAccessFile(path.toFile(), "rw");
        } finally {
            path.toFile().delete();
        }
        file.setLength(zeros);
    }

    ByteBuffer read(long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(offset);
        file.readFully(bytes);
        return ByteBuffer.wrap(bytes);
    }

    void write(long offset, byte[] bytes) throws IOException {
        file.seek(offset);
        file.write(bytes);
    }

    void delete() {
        try {
            file.close();
            Files.deleteIfExists(path);
        } catch (IOException e) {
            // It will be deleted with the journal's folder.
        }
    }
}
