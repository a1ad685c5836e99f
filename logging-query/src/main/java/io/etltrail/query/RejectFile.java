package io.etltrail.query;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.OwnerOnly;
import io.etltrail.query.internal.rejects.OwnFormFile;
import io.etltrail.query.internal.rejects.RejectSelection;
import io.etltrail.query.internal.rejects.RejectSurvey;
import io.etltrail.query.internal.rejects.RejectWorkbook;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * A file of failed records, made from their {@linkplain KeptInput kept inputs}. Nothing in it is masked. Get one from
 * {@link LogReader#rejectFile}.
 */
public final class RejectFile {

    private final RejectSelection selection;

    RejectFile(RejectSelection selection) {
        this.selection = selection;
    }

    /**
     * A file that is ready to be written. Writing streams the records from the store again, so it needs little memory.
     */
    public interface Content {

        long records();

        /**
         * Warnings to show to whoever opens the file: which records it lacks, and whether a cell could run as a
         * formula.
         */
        List<String> warnings();

        /** The file name extension to use for a download, such as {@code csv}. */
        String extension();

        /** Writes the file, and leaves the stream open. */
        void writeTo(OutputStream out) throws IOException;
    }

    /** Limits the file to this step and its partitions. Null stands for all steps. */
    public RejectFile ofStep(@Nullable String step) {
        return new RejectFile(selection.ofStep(step));
    }

    /** Limits the file to records from the input file with this name or full path. Null stands for all inputs. */
    public RejectFile ofSource(@Nullable String source) {
        return new RejectFile(selection.ofSource(source));
    }

    /**
     * Prepares a file in the input's own format, with the header and the lines as they were read. Items that did not
     * come from a flat file are written as a JSON array.
     *
     * @throws NotFoundException if no input of these records is kept
     * @throws MixedRejectsException if they come from several steps, or from files of different forms
     */
    public Content inOwnForm() {
        return new OwnFormFile(RejectSurvey.of(selection));
    }

    /**
     * Prepares an Excel workbook in which every cell is text. It needs {@code org.dhatim:fastexcel} on the class path.
     *
     * @throws NotFoundException if no input of these records is kept
     */
    public Content asWorkbook() {
        if (!ClassUtils.isPresent("org.dhatim.fastexcel.Workbook", RejectFile.class.getClassLoader())) {
            throw new EtlTrailException("A workbook needs org.dhatim:fastexcel on the class path.");
        }
        return new RejectWorkbook(RejectSurvey.of(selection));
    }

    /**
     * Writes a workbook if the name ends in {@code .xlsx}, and otherwise a file in the input's own format. The file
     * appears whole or not at all, and only its owner may read it. An existing file is never replaced, because it may
     * be the input or contain somebody's corrections.
     *
     * @return what was written
     * @throws EtlTrailException also if the file exists or cannot be written
     */
    public Content writeTo(Path file) {
        Path target = file.toAbsolutePath();
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new EtlTrailException(file + " exists, and a reject file replaces nothing. Choose another name.");
        }
        Path folder = target.getParent();
        if (folder == null || !Files.isDirectory(folder)) {
            throw new EtlTrailException("There is no folder " + folder + ".");
        }
        Content content = target.toString().toLowerCase(Locale.ROOT).endsWith(".xlsx") ? asWorkbook() : inOwnForm();
        try {
            writeWhole(content, target);
        } catch (IOException e) {
            throw new EtlTrailException(file + " cannot be written: " + e, e);
        }
        return content;
    }

    private static void writeWhole(Content content, Path target) throws IOException {
        Path partial = target.resolveSibling("." + UUID.randomUUID() + ".partial");
        OwnerOnly.createFile(partial);
        try {
            try (FileOutputStream out = new FileOutputStream(partial.toFile())) {
                content.writeTo(out);
                out.getFD().sync();
            }
            Files.move(partial, target);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
