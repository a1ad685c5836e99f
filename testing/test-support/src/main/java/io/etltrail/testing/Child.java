package io.etltrail.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A real second process, most often a JVM on the tests' class path. Closing it kills it. */
public final class Child implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Process process;
    private final Path output;

    public Child(Path folder, List<String> command) {
        this(folder, command, Map.of());
    }

    public Child(Path folder, List<String> command, Map<String, String> moreEnvironment) {
        try {
            output = Files.createTempFile(folder, "child", ".out");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile());
            builder.environment().putAll(moreEnvironment);
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Child java(Path folder, Class<?> main, Object... arguments) {
        return java(folder, List.of("-XX:TieredStopAtLevel=1"), main, arguments);
    }

    public static Child java(Path folder, List<String> jvmOptions, Class<?> main, Object... arguments) {
        return new Child(folder, javaCommand(folder, jvmOptions, main, arguments));
    }

    public static List<String> javaCommand(Path folder, List<String> jvmOptions, Class<?> main, Object... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + folder, // A killed JVM leaves SQLite's native library there.
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(jvmOptions);
        command.add(main.getName());
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        return command;
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Child awaitOutput(String text) {
        for (long end = System.nanoTime() + PATIENCE.toNanos(); ; LockSupport.parkNanos(2_000_000)) {
            boolean over = !process.isAlive() || System.nanoTime() > end;
            if (output().contains(text)) {
                return this;
            }
            if (over) {
                throw new AssertionError("The process never printed '" + text + "':\n" + output());
            }
        }
    }

    public int awaitExit() {
        return awaitExit(PATIENCE);
    }

    public int awaitExit(Duration patience) {
        try {
            if (!process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new AssertionError("The process did not exit:\n" + output());
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return process.exitValue();
    }

    /** Waits for an exit code of 0, and returns the output. */
    public String awaitSuccess() {
        if (awaitExit() != 0) {
            throw new AssertionError("The process exited with " + process.exitValue() + ":\n" + output());
        }
        return output();
    }

    /** Sends a line to its standard input. */
    public void tell(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void signal(String signal) {
        Processes.signal(process.toHandle(), signal, false);
    }

    /** {@code kill -9}. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
