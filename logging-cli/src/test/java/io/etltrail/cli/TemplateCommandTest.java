package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.Template;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemplateCommandTest {

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void theTemplateGoesToStandardOutputAndTheNotesToStandardError() throws IOException {
        Path dtsx = Files.writeString(folder.resolve("Load.dtsx"), """
                <DTS:Executable xmlns:DTS="www.microsoft.com/SqlServer/Dts" DTS:ObjectName="Load">
                  <DTS:LoggingOptions DTS:LoggingMode="1" DTS:FilterKind="1"/>
                </DTS:Executable>""");

        assertThat(run("template", "import", dtsx.toString())).isZero();

        assertThat(err.toString()).contains("Load.dtsx, line 2", "enabled with no provider");
        Path saved = Files.writeString(folder.resolve("logging.xml"), out.toString());
        assertThat(Template.of(EtlTrail.builder().template(saved)).toXml())
                .isEqualTo(out.toString())
                .contains("<job name=\"Load\">", "logs=\"store\"");
    }

    @Test
    void aFileThatCannotBeReadGetsOneLineAndNoOutput() {
        assertThat(run("template", "import", folder.resolve("absent.dtsx").toString()))
                .isEqualTo(1);

        assertThat(out.toString()).isEmpty();
        assertThat(err.toString()).startsWith("etltrail: There is no template ").hasLineCount(1);
    }

    @Test
    void aMissingSubcommandIsAMistakeOfUsage() {
        assertThat(run("template")).isEqualTo(2);
    }

    private int run(String... arguments) {
        return Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
    }
}
