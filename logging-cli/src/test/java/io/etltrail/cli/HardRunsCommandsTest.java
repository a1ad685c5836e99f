package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands share with a run's page. */
class HardRunsCommandsTest {

    @TempDir
    Path home;

    @Test
    void showNamesThePartitionOfAnErrorAndSumsThePartitionsTimes() {
        try (Nights nights = new Nights(EtlTrail.builder().home(home))) {
            nights.partitioned(true);
            nights.failedInTwoSteps();
        }

        assertThat(out("show", "1"))
                .contains("In step      worker:partition180 / write, worker:partition117 / write")
                .contains("Slowest step worker:partition163 / write")
                .containsPattern("worker / read +6m 40s")
                .doesNotContain("Also failed");
        assertThat(out("record", "M-117")).containsPattern("worker:partition117 / write +REJECTED");
        assertThat(out("show", "2")).contains("In step      stock", "Also failed  prices: the supplier", "two prices");
    }

    @Test
    void compareTakesTheUsualRunUnlessTwoAreNamed() {
        try (Nights nights = new Nights(EtlTrail.builder().home(home))) {
            Stream.of(300, 1_200, 1_210).forEach(nights::extracting);
        }

        assertThat(out("compare", "last")).startsWith("Run 3 took 15m 10s more than run 1.");
        assertThat(out("compare", "2", "3")).startsWith("Run 3 took 10.0 s more than run 2.");
    }

    private String out(String... arguments) {
        StringWriter out = new StringWriter();
        String[] command =
                Stream.concat(Stream.of(arguments), Stream.of("--home=" + home)).toArray(String[]::new);
        assertThat(Main.run(new PrintWriter(out), new PrintWriter(out), command))
                .as(out.toString())
                .isZero();
        return out.toString();
    }
}
