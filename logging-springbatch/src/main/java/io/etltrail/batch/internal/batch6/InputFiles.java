package io.etltrail.batch.internal.batch6;

import io.etltrail.integration.TrackedStep;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.core.io.Resource;

/**
 * Finds a step's files before its reader is opened, so that a file that was loaded before is refused before any row is
 * read.
 */
final class InputFiles {

    private static final List<PrivateField> RESOURCES = List.of(
            PrivateField.FILE_READER_RESOURCE, PrivateField.XML_READER_RESOURCE, PrivateField.JSON_READER_RESOURCE);

    private InputFiles() {}

    static boolean isFileReader(Object reader) {
        return RESOURCES.stream().anyMatch(field -> field.belongsTo(reader));
    }

    /**
     * Throws if a file is not new. It also logs the files of XML and JSON readers as inputs, which {@link FileLines}
     * does for flat files as they are read.
     */
    static void requireNew(TrackedStep step, StepShape shape) {
        List<Object> readers = Delegates.of(shape.reader(), ItemReader.class);
        List<Path> files = filesOf(readers);
        step.requireNewInput(files);
        if (readers.stream().noneMatch(PrivateField.FILE_READER_RESOURCE::belongsTo)) {
            files.forEach(files.size() == 1 ? step::input : step::addInput);
        }
    }

    private static List<Path> filesOf(List<Object> readers) {
        List<Resource> resources = new ArrayList<>();
        for (Object reader : readers) {
            if (PrivateField.MULTI_READER_RESOURCES.of(reader) instanceof Resource[] all) {
                resources.addAll(List.of(all));
                break; // Its delegate may still have the last file of an earlier run.
            }
            for (PrivateField field : RESOURCES) {
                if (field.of(reader) instanceof Resource one) {
                    resources.add(one);
                }
            }
        }
        return resources.stream().flatMap(resource -> pathOf(resource).stream()).toList();
    }

    /** Returns empty for a missing file, which the reader itself will report. */
    private static Optional<Path> pathOf(Resource resource) {
        try {
            return resource.isFile() && resource.exists()
                    ? Optional.of(resource.getFile().toPath())
                    : Optional.empty();
        } catch (IOException noFile) {
            return Optional.empty();
        }
    }
}
