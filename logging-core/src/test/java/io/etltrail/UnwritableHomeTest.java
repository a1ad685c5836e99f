package io.etltrail;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.journal.SpareHome;
import io.etltrail.spi.RecordRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a journal that could not be put in the home. */
@DisabledOnOs(OS.WINDOWS)
class UnwritableHomeTest {

    @TempDir
    Path home;

    private final Recorder other = new Recorder("other");

    /** A file in the place of the journals' folder stops root too. */
    @BeforeEach
    void blockTheHome() throws IOException {
        Files.createFile(JournalFolder.root(home));
    }

    @AfterEach
    void deleteTheSpareHome() throws IOException {
        if (Files.exists(SpareHome.of(home), LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> files = Files.walk(SpareHome.of(home))) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNextStartDeliversIt(boolean homeIsRepaired) throws IOException {
        loadDuringAnOutage();
        if (homeIsRepaired) {
            Files.delete(JournalFolder.root(home));
        }

        open().close();

        assertThat(other.rows()).map(RecordRow::key).containsExactly("44");
        assertThat(JournalFolder.list(home)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rwxrwx---", "rwx---rwx"})
    void aFolderThatOthersCanWriteIsNotUsed(String permissions) throws IOException {
        loadDuringAnOutage();
        assertThat(JournalFolder.list(home)).hasSize(1);

        Files.setPosixFilePermissions(SpareHome.of(home), PosixFilePermissions.fromString(permissions));

        assertIsNotUsed();
    }

    @Test
    void aLinkIsNotUsed() throws IOException {
        Files.createSymbolicLink(SpareHome.of(home), Files.createTempDirectory(home, "private"));

        assertIsNotUsed();
    }

    private void assertIsNotUsed() throws IOException {
        assertThat(JournalFolder.list(home)).isEmpty();
        Path instead = SpareHome.create(home);
        assertThat(instead).isNotEqualTo(SpareHome.of(home)).isEmptyDirectory();
        Files.delete(instead);
    }

    private void loadDuringAnOutage() {
        other.onWrite = () -> {
            throw new IllegalStateException("down");
        };
        try (EtlTrail trail = open()) {
            trail.run("job", run -> run.step("load", step -> step.record("44").written()));
        }
        other.onWrite = () -> {};
    }

    private EtlTrail open() {
        return EtlTrail.builder().home(home).log("other", other).open();
    }
}
