package io.etltrail.test;

import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A trail for one test. It logs to memory, and its home is a temporary folder that closing deletes. */
public final class TestTrail implements AutoCloseable {

    private final MemoryLog log = new MemoryLog();
    private final Path home;
    private final EtlTrail trail;

    private TestTrail(Path home, EtlTrailBuilder builder) {
        this.home = home;
        trail = builder.home(home).log("memory", log).open();
    }

    public static TestTrail open() {
        return open(builder -> {});
    }

    /** With settings of your own. The log in memory is named {@code memory}. */
    public static TestTrail open(Consumer<EtlTrailBuilder> settings) {
        EtlTrailBuilder builder = EtlTrail.builder();
        settings.accept(builder);
        Path home;
        try {
            home = Files.createTempDirectory("etltrail-test");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            return new TestTrail(home, builder);
        } catch (RuntimeException e) {
            delete(home);
            throw e;
        }
    }

    /** What the code under test logs to. */
    public EtlTrail trail() {
        return trail;
    }

    /** The log, once it has all that was logged so far. */
    public MemoryLog log() {
        trail.flush();
        return log;
    }

    /** Fails unless the job has run, and goes on with its latest run. */
    public ScopeAssert assertRun(String job) {
        return log().assertRun(job);
    }

    Path home() {
        return home;
    }

    @Override
    public void close() {
        trail.close();
        delete(home);
    }

    private static void delete(Path folder) {
        if (!Files.exists(folder)) {
            return;
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
