package io.etltrail.providers.internal.file;

import io.etltrail.spi.Entry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.Source;
import java.io.IOException;

/** Turns entries into the bytes of one kind of file. Each batch has its own, so a failure leaves nothing behind. */
interface FileFormat {

    /** What a file starts with. */
    default byte[] header() {
        return new byte[0];
    }

    /** What a file ends with after each batch. The next batch overwrites it. */
    default byte[] footer() {
        return new byte[0];
    }

    /** Writes an entry other than records, or nothing if this format has no place for it. */
    void write(Entry entry) throws IOException;

    /** Prepares what a step's rows have in common. */
    default RowWriter rowsOf(Source step) throws IOException {
        return row -> {};
    }

    /** Writes the rows of one step. */
    @FunctionalInterface
    interface RowWriter {
        void write(RecordRow row) throws IOException;
    }
}
