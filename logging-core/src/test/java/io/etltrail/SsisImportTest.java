package io.etltrail;

import static io.etltrail.Templates.load;
import static io.etltrail.Templates.text;
import static io.etltrail.Templates.valid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SsisImportTest {

    @Test
    void aSavedTemplateGivesItsEventsAndProperties() {
        Template template = load(text("ssis-template.xml"));

        assertThat(valid(template)).contains("""
                  <events>
                    <event name="OnError" properties="computer, source-id, message-text"/>
                    <event name="OnPreValidate"/>
                  </events>
                """);
        assertThat(template.notes()).singleElement().asString().contains("line 14", "does not raise 'OnPreValidate'");
    }

    @Test
    void aPackageBecomesAJobWithItsLogs() {
        Template template = load(text("format-8.dtsx"));

        assertThat(valid(template)).endsWith("""
                  <log name="sysssislog" type="sysssislog" description="Table">
                    <setting name="password" value="${env:ETL_LOG_SYSSSISLOG_PASSWORD}"/>
                    <setting name="url" value="jdbc:sqlserver://db:1444;databaseName={Sales DW}"/>
                    <setting name="username" value="${env:ETL_LOG_SYSSSISLOG_USERNAME}"/>
                  </log>
                  <log name="xml" type="xml" description="File">
                    <setting name="file" value="${env:ETL_LOG_XML_FILE}"/>
                  </log>
                  <job name="Nightly">
                    <events mode="enabled" logs="sysssislog, xml">
                      <event name="OnError" properties="message-text"/>
                      <event name="OnProgress"/>
                    </events>
                    <step name="Dimensions">
                      <events mode="disabled"/>
                    </step>
                    <step name="Load Zürich">
                      <events mode="enabled" level="verbose" logs="store">
                        <without name="OnWarning"/>
                      </events>
                    </step>
                  </job>
                </template>
                """);
        assertThat(String.join("\n", template.notes()))
                .contains("login", "'Shared file'", "'Acme.Pager'", "no provider", "second container", "event handler")
                .doesNotContain("hunter22");
        assertThat(load(template.toXml()).toXml()).isEqualTo(template.toXml());
    }

    @Test
    void theFormatOf2008IsReadToo() {
        Template template = load(text("format-3.dtsx"));

        assertThat(valid(template)).endsWith("""
                  <log name="text" type="text" description="Text">
                    <setting name="file" value="C:\\Logs\\old.log"/>
                    <setting name="layout" value="ssis"/>
                  </log>
                  <job name="Old">
                    <events mode="enabled" level="errors" logs="text"/>
                    <step name="Quiet">
                      <events mode="disabled"/>
                    </step>
                  </job>
                </template>
                """);
        assertThat(String.join("\n", template.notes())).contains("An expression", "Windows path");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ssis-template.xml | SourceID       | SorceID        | line 8: <Filter> has no element 'SorceID'. Did you mean 'SourceID'?
            format-8.dtsx     | 2,7,OnError    | 2,8,OnError    | line 19: EventFilter must be
            format-8.dtsx     | 2,7,OnError    | 3,7,OnError    | line 19: EventFilter must be
            format-8.dtsx     | LoggingMode="1 | LoggingMode="7 | line 18: LoggingMode must be
            """)
    void aDamagedFileIsRefusedWithItsLine(String fixture, String right, String wrong, String message) {
        assertThatThrownBy(() -> load(text(fixture).replace(right, wrong))).hasMessageContaining(message);
    }
}
