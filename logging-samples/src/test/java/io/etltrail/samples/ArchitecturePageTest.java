package io.etltrail.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fails when a class that the architecture page names is renamed or removed. */
class ArchitecturePageTest {

    private static final Pattern CLASS_NAME = Pattern.compile("`([A-Z][a-z]\\w*)`");

    /** Tables and other libraries' classes, whose names look like those of our classes. */
    private static final Set<String> OTHER_NAMES =
            Set.of("FileChannel", "JdbcBatchItemWriter", "ProcessLogDetail", "ProcessLogMaster");

    @Test
    void everyClassThatThePageNamesExists() throws IOException {
        List<String> named = CLASS_NAME
                .matcher(Files.readString(DocsTest.ROOT.resolve("docs/architecture.md")))
                .results()
                .map(match -> match.group(1))
                .filter(name -> !OTHER_NAMES.contains(name))
                .toList();
        Set<String> files = sourceFileNames();

        assertThat(named).contains("ChunkTracker", "LogReader");
        assertThat(named).filteredOn(name -> !files.contains(name + ".java")).isEmpty();
    }

    private static Set<String> sourceFileNames() throws IOException {
        try (Stream<Path> files = Files.walk(DocsTest.ROOT)) {
            return files.map(DocsTest.ROOT::relativize)
                    .filter(file -> !file.toString().contains("target"))
                    .map(file -> file.getFileName().toString())
                    .collect(Collectors.toSet());
        }
    }
}
