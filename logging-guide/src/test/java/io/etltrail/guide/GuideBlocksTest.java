package io.etltrail.guide;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that the guide's code is this application's own. */
class GuideBlocksTest {

    static final Path GUIDE = Path.of(System.getProperty("project.root", ".."), "docs", "guide.md");

    @ParameterizedTest
    @ValueSource(strings = {"java", "properties", "sql", "xml", "yaml"})
    void everyBlockIsInAFileOfTheApplication(String language) throws IOException {
        List<String> files = applicationFiles();

        assertThat(blocks(language))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(files.stream().anyMatch(file -> file.contains(withoutSpace(block))))
                        .as(block)
                        .isTrue());
    }

    static List<String> blocks(String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(GUIDE))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static List<String> applicationFiles() throws IOException {
        List<String> contents = new ArrayList<>();
        for (String root : List.of("pom.xml", "kubernetes.yaml", "log-db", "src/main")) {
            try (Stream<Path> files = Files.walk(Path.of(root))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    contents.add(withoutSpace(Files.readString(file)));
                }
            }
        }
        return contents;
    }

    private static String withoutSpace(String code) {
        return code.replaceAll("\\s+", "");
    }
}
