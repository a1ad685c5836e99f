package io.etltrail.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/** Finds programs, and signals the processes that a test started. */
public final class Processes {

    private Processes() {}

    static Optional<Path> find(String program) {
        return findAll(program).findFirst();
    }

    /** The program, or a skipped test. */
    public static Path require(String program) {
        return find(program).orElseThrow(() -> Servers.skip(program, "it is not on the PATH"));
    }

    static Stream<Path> findAll(String program) {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "") + File.pathSeparator + "/usr/sbin";
        return Stream.of(path.split(File.pathSeparator))
                .map(folder -> Path.of(folder, OS.WINDOWS.isCurrentOs() ? program + ".exe" : program))
                .filter(Files::isExecutable)
                .map(Processes::real);
    }

    static void signal(ProcessHandle process, String signal, boolean withDescendants) {
        String ids = Stream.concat(Stream.of(process), withDescendants ? process.descendants() : Stream.empty())
                .map(each -> Long.toString(each.pid()))
                .collect(Collectors.joining(" "));
        try {
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + ids)
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
