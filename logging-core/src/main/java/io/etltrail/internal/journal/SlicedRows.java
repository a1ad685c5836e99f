package io.etltrail.internal.journal;

import io.etltrail.spi.RecordRow;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;

/**
 * The rows of a frame of format 1 that may not fit in memory. They stay in their file, and are read a slice at a time.
 */
final class SlicedRows extends AbstractList<RecordRow> {

    /** Stored cursors count slices, so this must never change. */
    static final int SLICE_BYTES = 256 * 1024;

    /**
     * Some rows in the file.
     *
     * @param positionBefore the position of the row before them, since each row is stored as a difference
     */
    record Slice(int offset, int bytes, int rows, long positionBefore, long startedAtMsBefore) {}

    private final Path file;
    private final List<Slice> slices;
    private final int size;

    SlicedRows(Path file, List<Slice> slices) {
        this.file = file;
        this.slices = slices;
        size = slices.stream().mapToInt(Slice::rows).sum();
    }

    int slices() {
        return slices.size();
    }

    List<RecordRow> slice(int index) {
        Slice slice = slices.get(index);
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            return FrameDecoder.decode(new JournalInput(in, slice.offset(), slice.bytes()), slice);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads a whole slice for one row. To go through all rows, use {@link #slice} instead. */
    @Override
    public RecordRow get(int index) {
        int slice = 0;
        int row = Objects.checkIndex(index, size);
        for (; row >= slices.get(slice).rows(); slice++) {
            row -= slices.get(slice).rows();
        }
        return slice(slice).get(row);
    }

    @Override
    public int size() {
        return size;
    }
}
