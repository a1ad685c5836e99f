package io.etltrail.samples;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.testing.Product;
import io.etltrail.testing.Transcript;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the output on the README's first screen true, and the same as the demo's. */
class ReadmeTest {

    @TempDir
    Path folder;

    @Test
    void theDemoPrintsWhatTheReadmeShows() {
        List<String> firstSamples = List.of("delta-load", "csv-import");
        firstSamples.forEach(Sample.on(Product.SQLITE, folder)::run);
        Transcript readme = new Transcript(DocsTest.ROOT.resolve("README.md"));
        Map<String, String> home =
                Map.of("ETLTRAIL_HOME", folder.resolve(".etltrail").toString());

        assertThat(readme.uncheckedCommands()).hasSize(3);
        for (String command : readme.uncheckedCommands()) {
            String arguments = command.substring("./etltrail ".length());
            readme.checkNext(
                    command, Transcript.etltrail(folder, home, arguments).awaitSuccess());
            for (String script : List.of("demo", "demo.cmd")) {
                assertThat(DocsTest.ROOT.resolve(script)).content().contains(String.join(" ", firstSamples), arguments);
            }
        }
    }
}
