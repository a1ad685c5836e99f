package io.etltrail.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.etltrail.EventLevel;
import io.etltrail.Template;
import io.etltrail.internal.Notices;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataProperty;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataRepositoryJsonBuilder;
import org.springframework.boot.configurationmetadata.ValueHint;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.support.SpringFactoriesLoader;

class PropertiesTest {

    @TempDir
    Path home;

    private final Map<String, Object> variables = new HashMap<>();
    private final Map<String, Object> systemProperties = new HashMap<>();

    @Test
    void expectationsAndTotalsAreSetAtEveryLevelOfTheTree() {
        assertThat(bound(
                        "etltrail.records.totals=amount, tax",
                        "etltrail.expect.max-reject-percent=0.5",
                        "etltrail.expect.percent-from-rows=200",
                        "etltrail.steps.load.expect.new-input=true",
                        "etltrail.jobs.nightly.expect.min-rows=10",
                        "etltrail.jobs.nightly.steps.load.expect.on-breach=fail"))
                .endsWith("""
                          <records totals="amount, tax"/>
                          <expect max-reject-percent="0.5" percent-from-rows="200"/>
                          <step name="load">
                            <expect new-input="true"/>
                          </step>
                          <job name="nightly">
                            <expect min-rows="10"/>
                            <step name="load">
                              <expect on-breach="fail"/>
                            </step>
                          </job>
                        </template>
                        """);
    }

    @Test
    void eventsAreSetAtEveryLevelOfTheTree() {
        assertThat(bound(
                        "etltrail.strict=true",
                        "etltrail.quota=2GB",
                        "etltrail.events.level=Basic",
                        "etltrail.events.exclude=oninformation",
                        "etltrail.steps.load.events.mode=UseParentSetting",
                        "etltrail.steps.load.events.watch=cursor, page",
                        "etltrail.jobs.nightly.expected-interval=1d",
                        "etltrail.jobs.nightly.events.mode=disabled",
                        "etltrail.jobs.nightly.steps.load.events.logs=store",
                        "etltrail.jobs.nightly.steps.load.events.include=OnErrors",
                        "etltrail.jobs.nightly.steps.load.events.custom=OnErrors",
                        "etltrail.jobs.nightly.steps.load.events.properties.OnError=SourceID,message-text"))
                .endsWith("""
                        <template xmlns="urn:etltrail:template:1" strict="true" quota="2GB">
                          <events level="basic">
                            <without name="OnInformation"/>
                          </events>
                          <step name="load">
                            <events mode="use-parent-setting" watch="cursor, page"/>
                          </step>
                          <job name="nightly" expected-interval="PT24H">
                            <events mode="disabled"/>
                            <step name="load">
                              <events logs="store">
                                <event name="OnError" properties="source-id, message-text"/>
                                <event name="OnErrors" custom="true"/>
                              </events>
                            </step>
                          </job>
                        </template>
                        """);
    }

    @Test
    void namesKeepTheirCapitalsAndUnderscoresAndInBracketsAllElse() {
        assertThat(bound(
                        "etltrail.jobs.Refresh_AllClients.steps.Load_it.events.level=errors",
                        "etltrail.jobs[com.acme.Load Zürich].events.level=errors",
                        "etltrail.steps[load_a].events.level=errors",
                        "etltrail.steps[loadA].events.level=basic",
                        "etltrail.logs[Audit_1.b].type=adf",
                        "etltrail.logs[Audit_1.b].keyColumn=Sku"))
                .contains("\"Refresh_AllClients\"", "\"Load_it\"", "\"com.acme.Load Zürich\"", "\"Audit_1.b\"")
                .contains("\"load_a\">\n    <events level=\"errors\"", "\"loadA\">\n    <events level=\"basic\"");
    }

    @Test
    void deadlinesComeFromPropertiesOrATemplate() throws IOException {
        String job = "<job name=\"a\" due=\"0 0 6 * * MON-FRI\" due-zone=\"Europe/Berlin\"/>";
        assertThat(bound("etltrail.jobs.a.due=0 0 6 * * MON-FRI", "etltrail.jobs.a.due-zone=Europe/Berlin"))
                .contains(job);
        Path file = Files.writeString(home.resolve("due.xml"), "<template>" + job + "</template>");
        assertThat(bound("etltrail.template=" + file)).contains(job);
    }

    @Test
    void environmentVariablesGiveNamesInLowerCase() {
        variables.put("ETLTRAIL_JOBS_NIGHTLY_EVENTS_LEVEL", "errors");
        variables.put("ETLTRAIL_LOGS_AUDIT_TYPE", "adf");
        variables.put("ETLTRAIL_LOGS_AUDIT_KEYCOLUMN", "Sku");
        assertThat(bound()).contains("<job name=\"nightly\">", "<log name=\"audit\" type=\"adf\">");
    }

    @Test
    void anUnknownEnvironmentVariableGetsAWarning() {
        variables.putAll(Map.of(
                "ETLTRAIL_JDBC_UR", "jdbc:sqlite:log.db",
                "ETLTRAIL_HOME", "overridden",
                "ETLTRAIL_JDBC_USERNAME", "etl",
                "ETLTRAIL_JDBC_SCHEMA_MODE", "create",
                "ETLTRAIL_RECORDS_ATTRIBUTES_0", "name",
                "ETLTRAIL_JOBS_NIGHTLY_EVENTS_LEVEL", "errors",
                "ETLTRAIL_DASHBOARD_PASSWORD", "open sesame",
                "ETLTRAIL_TEST_REQUIRE", "all"));
        List<String> said = new CopyOnWriteArrayList<>();
        bound(); // The first start sets where notices go.
        Notices.sendTo((level, message) -> said.add(message));

        bound();

        assertThat(said).contains("These environment variables are not settings of EtlTrail: [ETLTRAIL_JDBC_UR].");
    }

    @Test
    void anUnknownSystemPropertyStopsTheStart() {
        systemProperties.putAll(Map.of(
                "etltrail.keepRowData", "true",
                "etltrail.quota", "overridden",
                "etltrail.strict", "",
                "etltrail.version", "1.0",
                "etltrail.records.attributes[0]", "name",
                "etltrail.logs.audit.type", "adf",
                "etltrail.jobs.Refresh_All.events.properties.OnError", "computer",
                "etltrail.steps[a.b].records.key", "id.statement, id.entry"));
        assertThat(bound("etltrail.quota=5MB")).contains("key=\"id.statement,id.entry\"");

        systemProperties.putAll(Map.of("etltrail.jdbc.ur", "jdbc:sqlite:log.db", "etltrail.record.key", "id"));
        assertThatThrownBy(() -> bound("etltrail.quota=5MB"))
                .hasStackTraceContaining("[etltrail.jdbc.ur, etltrail.record.key]");
    }

    @Test
    void aKindIsDeclaredAtEachLevel() {
        assertThat(bound(
                        "etltrail.records.kind=item",
                        "etltrail.jobs.sales.records.kind=order",
                        "etltrail.steps.send.records.kind=mail"))
                .contains("<records kind=\"item\"/>", "<records kind=\"order\"/>", "<records kind=\"mail\"/>");
    }

    @Test
    void aWriterIsDeclaredTransactionalAtEachLevel() {
        assertThat(bound("etltrail.records.transactional=true", "etltrail.steps.send.records.transactional=false"))
                .contains("<records transactional=\"true\"/>", "<records transactional=\"false\"/>");
    }

    @Test
    void propertiesOverrideOnlyWhatTheySetOfTheTemplate() {
        variables.put("LOG_PASSWORD", "s3cret-value");
        assertThat(bound(
                        "etltrail.template=classpath:base-template.xml",
                        "etltrail.quota=5MB",
                        "etltrail.events.level=basic",
                        "etltrail.logs.audit.key-column=Code"))
                .contains("strict=\"true\" quota=\"5MB\"", "password=\"${env:LOG_PASSWORD}\" schema-mode=\"validate\"")
                .contains("name=\"key-column\" value=\"Code\"", "name=\"columns\" value=\"Name\"")
                .contains("<events level=\"basic\" logs=\"store\"/>", "<records key=\"sku\"/>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "file:"})
    void aTemplateCanBeAFile(String prefix) throws IOException {
        Path file = Files.writeString(home.resolve("my logging.xml"), "<template quota='7MB'/>");
        assertThat(bound("etltrail.template=" + prefix + file)).contains("quota=\"7MB\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            etltrail.events.levle=basic                             | etltrail.events.levle
            etltrail.jobs.a.steps.b.events.mod=enabled              | etltrail.jobs.a.steps.b.events.mod
            etltrail.jobs.com.acme.events.level=basic               | etltrail.jobs.com.acme.events.level
            etltrail.events.level=bsic                              | etltrail.events.level
            etltrail.events.properties.OnError=messag               | messag
            etltrail.steps.a.events.include=OnEror                  | Did you mean 'OnError'?
            etltrail.events.logs=stor                               | Did you mean 'store'?
            etltrail.logs.audit.file=a.csv                          | etltrail.logs.audit.type
            etltrail.quota=500                                      | at least 1 MB
            etltrail.jobs.a.expected-interval=0                     | more than zero
            etltrail.notify.webhook=hooks.example                   | The webhook must be a valid URL
            etltrail.jobs.a.notify.ping=hooks.example               | The ping of the job 'a' must be a valid URL
            etltrail.notify.interval=0                              | at least 100 ms
            etltrail.jobs.a.due=0 6 * * 1-5                         | write '0 0 6 * * 1-5'
            etltrail.jobs.a.due-zone=Europe/Berlin                  | has a due-zone, and no due
            etltrail.jobs.a.due=@daily;etltrail.jobs.a.due-zone=Mars | etltrail.jobs.a.due-zone
            etltrail.template=classpath:absent.xml                  | classpath:absent.xml could not be read
            etltrail.capture=loud                                   | etltrail.capture
            etltrail.console.path=/                                 | must be a plain path below the root
            etltrail.console.path=/a/../**                          | must be a plain path below the root
            etltrail.console.role=                                  | is set but blank
            etltrail.console.role=OPS;etltrail.console.allow-anonymous=true | either a role or allow-anonymous
            etltrail.template=classpath:base-template.xml           | line 2: The environment variable LOG_PASSWORD is not
            etltrail.jobs.a.steps.Load data.events.level=basic      | Write etltrail.jobs.a.steps[Load data].events.level.
            etltrail.steps.a_b.records.key=x;etltrail.steps.aB.records.key=y | takes 'aB' and 'a_b' for one name
            """)
    void aMistakeStopsTheStartAndIsNamed(String properties, String named) {
        assertThatThrownBy(() -> bound(properties.split(";"))).hasStackTraceContaining(named);
    }

    @Test
    void theReportOfAnUnknownNameLeavesOutItsValue() {
        Throwable failure = catchThrowable(() -> bound("etltrail.jobs.a.notify.webhook=a-secret-address"));

        // As Boot does it. The analyzers that need a context are left out.
        List<FailureAnalyzer> analyzers = SpringFactoriesLoader.forDefaultResourceLocation()
                .load(FailureAnalyzer.class, (type, name, needsContext) -> {});

        assertThat(analyzers.stream()
                        .map(each -> each.analyze(failure))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow()
                        .getDescription())
                .contains("etltrail.jobs.a.notify.webhook")
                .doesNotContain("a-secret-address");
    }

    @Test
    void theMetadataDescribesEveryPropertyAndHintsAtValues() throws IOException {
        Map<String, ConfigurationMetadataProperty> all;
        try (InputStream json =
                Files.newInputStream(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))) {
            all = ConfigurationMetadataRepositoryJsonBuilder.create(json)
                    .build()
                    .getAllProperties();
        }
        assertThat(all)
                .containsKeys(
                        "etltrail.template",
                        "etltrail.quota",
                        "etltrail.notify.webhook",
                        "etltrail.records.key",
                        "etltrail.records.transactional",
                        "etltrail.jobs");
        assertThat(all.values())
                .allSatisfy(property -> assertThat(property.getDescription())
                        .as(property.getId())
                        .isNotBlank());
        assertThat(all.get("etltrail.strict").getDefaultValue()).isEqualTo(false);
        assertThat(all.get("etltrail.logs").getHints().getValueHints())
                .extracting(ValueHint::getValue)
                .contains("adf", "text");
        assertThat(all.get("etltrail.events.level").getHints().getValueHints())
                .extracting(
                        hint -> EventLevel.valueOf(hint.getValue().toString().toUpperCase(Locale.ROOT)))
                .containsExactly(EventLevel.values());
    }

    /** Starts a context, and gives what its builder was told, as a template. */
    private String bound(String... properties) {
        Map<String, Object> values = new LinkedHashMap<>(Map.of("etltrail.home", home.toString()));
        Stream.of(properties).map(line -> line.split("=", 2)).forEach(pair -> values.put(pair[0], pair[1]));
        StringBuilder xml = new StringBuilder();
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", values));
            context.getEnvironment()
                    .getPropertySources()
                    .addLast(new SystemEnvironmentPropertySource("systemEnvironment", variables));
            context.getEnvironment()
                    .getPropertySources()
                    .replace("systemProperties", new MapPropertySource("systemProperties", systemProperties));
            ConfigurationPropertySources.attach(context.getEnvironment());
            context.registerBean(
                    EtlTrailCustomizer.class,
                    () -> builder -> xml.append(Template.of(builder).toXml()));
            context.register(EtlTrailAutoConfiguration.class);
            context.refresh();
        }
        return xml.toString();
    }
}
