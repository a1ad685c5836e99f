package io.etltrail.providers.internal.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Adds one batch to a journal's series of files, from its bookmark on, and starts a new file when one is due. */
final class BatchAppender implements Closeable {

    private static final int WRITE_AT_BYTES = 256 * 1024;

    private final FileSettings settings;
    private final LogFolder folder;
    private final UUID journal;
    private final FileFormat format;
    private final ByteBuilder out;
    private final int header;
    private final EarlyForce earlyForce = new EarlyForce();
    private int part;
    private LocalDate day;
    private long length;
    private long nextDayMs;
    private int whole;
    private @Nullable FileChannel file;

    BatchAppender(
            FileSettings settings,
            LogFolder folder,
            UUID journal,
            FileBookmark from,
            FileFormat format,
            ByteBuilder out)
            throws IOException {
        this.settings = settings;
        this.folder = folder;
        this.journal = journal;
        this.format = format;
        this.out = out;
        header = Arrays.hashCode(format.header());
        part = from.part();
        day = from.day();
        nextDayMs = endOf(day);
        // A file that someone has moved or emptied, or that has other columns, is not continued.
        boolean continues = from.header() == header && Files.exists(path()) && Files.size(path()) >= from.length();
        length = continues && !isHeldAndWhole(from.length()) ? from.length() : 0;
    }

    /**
     * On Windows, a program such as Excel lets nobody write to a file that it shows. The log then goes on in a new file,
     * unless this one has the rest of a failed batch, which must first be cut off.
     */
    private boolean isHeldAndWhole(long bookmarked) throws IOException {
        try {
            FileChannel.open(path(), StandardOpenOption.WRITE).close();
            return false;
        } catch (FileSystemException held) {
            try (InputStream in = Files.newInputStream(path())) {
                in.skipNBytes(bookmarked);
                return Arrays.equals(in.readNBytes(format.footer().length + 1), format.footer());
            }
        }
    }

    /** Called after each entry or row with its time. It goes whole into one file. */
    void added(long atMs) throws IOException {
        if (out.size() == whole) {
            return;
        }
        if (length + whole == 0 || length + whole >= settings.rollBytes() || atMs >= nextDayMs) {
            byte[] added = out.takeFrom(whole);
            finishFile();
            startFile(atMs);
            out.write(added);
        }
        if (out.size() >= WRITE_AT_BYTES) {
            drain();
        }
        whole = out.size();
    }

    /** Forces all to the disk, and returns the bookmark that says so. */
    FileBookmark finish(long position) throws IOException {
        finishFile();
        return new FileBookmark(position, part, day, length, header);
    }

    /** Cuts off what a batch that failed has left in the last file, and ends that file properly. */
    void repair() throws IOException {
        if (length > 0) {
            channel();
            finishFile();
        }
    }

    private void startFile(long atMs) throws IOException {
        LocalDate entryDay = LocalDate.ofInstant(Instant.ofEpochMilli(atMs), ZoneId.systemDefault());
        day = entryDay.isAfter(day) ? entryDay : day;
        nextDayMs = endOf(day);
        part++;
        length = 0;
        out.write(format.header());
        drain();
    }

    private void finishFile() throws IOException {
        if (out.size() > 0 || file != null) {
            drain();
            FileChannel channel = channel();
            DurableFiles.write(channel, ByteBuffer.wrap(format.footer()));
            channel.truncate(channel.position());
            channel.force(false);
            earlyForce.await();
            close();
        }
    }

    private void drain() throws IOException {
        FileChannel channel = channel();
        int bytes = out.size();
        DurableFiles.write(channel, out.drain());
        earlyForce.wrote(channel, bytes);
        length = channel.position();
        whole = 0;
    }

    private FileChannel channel() throws IOException {
        if (file == null) {
            file = DurableFiles.open(path());
            file.position(length);
        }
        return file;
    }

    private Path path() {
        return folder.file(journal, day, part);
    }

    private long endOf(LocalDate date) {
        return settings.rollsDaily()
                ? date.plusDays(1)
                        .atStartOfDay(ZoneId.systemDefault())
                        .toInstant()
                        .toEpochMilli()
                : Long.MAX_VALUE;
    }

    @Override
    public void close() throws IOException {
        FileChannel closing = file;
        file = null;
        if (closing != null) {
            closing.close();
        }
    }
}
