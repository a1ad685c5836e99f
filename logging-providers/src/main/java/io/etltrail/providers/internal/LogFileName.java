package io.etltrail.providers.internal;

import java.nio.file.Path;

/**
 * The base path of a log's files. Each file's name has its own part between the stem and the extension.
 *
 * @param shown the path as it is displayed, which is relative if it is in the home, so that a home can be moved
 */
public record LogFileName(Path folder, String stem, String extension, String shown) {

    static LogFileName of(Path file, Path home) {
        String name = String.valueOf(file.getFileName());
        int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
        String shown = file.startsWith(home) ? home.relativize(file) + " in the home" : file.toString();
        return new LogFileName(file.resolve("..").normalize(), name.substring(0, dot), name.substring(dot), shown);
    }

    public Path with(String part) {
        return folder.resolve(stem + "-" + part + extension);
    }
}
