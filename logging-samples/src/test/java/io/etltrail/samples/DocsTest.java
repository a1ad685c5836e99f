package io.etltrail.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the docs from drifting away from the code. */
class DocsTest {

    static final Path ROOT = Path.of(System.getProperty("project.root", ".."));

    @Test
    void everyJavaBlockIsInASourceThatTheTestsRun() throws IOException {
        List<String> sources = files(".java").stream()
                .filter(file ->
                        Stream.of("test", "logging-samples", "logging-guide").anyMatch(file.toString()::contains))
                .map(file -> withoutSpace(read(file)))
                .toList();
        for (Path doc : files(".md")) {
            for (String block : blocks(doc, "java")) {
                assertThat(sources.stream().anyMatch(source -> source.contains(withoutSpace(block))))
                        .as("%s:%n%s", doc, block)
                        .isTrue();
            }
        }
        assertThat(blocks(ROOT.resolve("docs/java-api.md"), "java")).isNotEmpty();
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        for (Path doc : files(".md")) {
            Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)")
                    .matcher(read(doc))
                    .results()
                    .forEach(link -> {
                        Path target = link.group(1).isEmpty() ? doc : doc.resolveSibling(link.group(1));
                        assertThat(target).as("%s in %s", link.group(), doc).exists();
                        if (link.group(2) != null) {
                            assertThat(anchors(target))
                                    .as("%s in %s", link.group(), doc)
                                    .contains(link.group(2));
                        }
                    });
        }
    }

    static List<String> blocks(Path doc, String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(read(doc))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static List<String> anchors(Path doc) {
        return read(doc)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static List<Path> files(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(ROOT)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .filter(file -> !ROOT.relativize(file).toString().contains("target"))
                    .toList();
        }
    }

    private static String withoutSpace(String code) {
        return code.replaceAll("\\s+", "");
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
