package io.etltrail;

import static io.etltrail.Templates.load;
import static io.etltrail.Templates.valid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.internal.policy.EventRule;
import io.etltrail.internal.policy.ScopeRules;
import io.etltrail.internal.policy.ScopeSelector;
import io.etltrail.internal.setup.TrailSettings;
import io.etltrail.spi.LogProvider;
import java.lang.reflect.Proxy;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {

    private static final String FULL = Templates.text("full.xml");
    private static final Map<String, String> VARIABLES = Map.of("LOG_USER", "etl", "LOG_PASSWORD", "pa$$\\word");
    private static final List<String> EVENTS =
            List.of("OnError", "OnTaskFailed", "onprogress", "OnWarning", "OnEror", "Mine");

    @TempDir
    Path folder;

    @Test
    void aTemplateSetsTheBuilderAndIsSavedAsItWas() {
        EtlTrailBuilder builder = EtlTrail.builder();
        load(FULL).withVariables(VARIABLES::get).applyTo(builder);

        TrailSettings settings = builder.settings();
        assertThat(settings.password).isEqualTo("pa$$\\word");
        assertThat(settings.quotaBytes).isEqualTo(500L << 20);
        assertThat(settings.expectedIntervals).containsEntry("nightly", Duration.ofDays(1));
        EventRule events = settings.policy.forJob("any").events();
        assertThat(events.propertiesOf("OnError")).containsOnly(EventProperty.SOURCE_NAME, EventProperty.MESSAGE_TEXT);
        assertThat(events.propertiesOf("OnInformation")).isNull();
        assertThat(valid(Template.of(builder))).isEqualTo(FULL);
        assertThat(Template.of(builder).notes()).isEmpty();
    }

    @Test
    void theManualsExampleSavesAndLoadsIntoOneStep() {
        Path file = folder.resolve("logging.xml");
        EtlTrailBuilder builder = EtlTrail.builder()
                .events(events -> events.level(EventLevel.BASIC).without("OnInformation"))
                .records(records -> records.key("sku"));
        List<String> notSaved = Template.of(builder).save(file);

        EtlTrailBuilder whole = EtlTrail.builder().template(file);
        EtlTrailBuilder oneStep = EtlTrail.builder();
        Template.load(file).applyTo(oneStep, "nightly", "load");

        assertThat(notSaved).isEmpty();
        assertThat(file).hasContent(Template.of(whole).toXml());
        assertThat(oneStep.settings().policy.levels()).containsOnlyKeys(new ScopeSelector("nightly", "load"));
        assertThat(Template.of(oneStep).toXml()).contains("level=\"basic\"", "key=\"sku\"");
    }

    @Test
    void aTemplateOfOneJobLoadsIntoOthersAndLeavesTheStoreAlone() {
        Template template = load("""
                <template><store schema='x'/><log name='a' type='paper'/>
                <job name='old'><events logs='a'/><flow name='s'><events mode='disabled'/></flow></job></template>""");
        EtlTrailBuilder builder = EtlTrail.builder();
        template.applyTo(builder, "one", null);
        template.applyTo(builder, "two", null);

        assertThat(builder.settings().schema).isNull();
        assertThat(builder.settings().logs).hasSize(1);
        assertThat(builder.settings().policy.levels())
                .containsOnlyKeys(
                        new ScopeSelector("one", null),
                        new ScopeSelector("one", "s"),
                        new ScopeSelector("two", null),
                        new ScopeSelector("two", "s"));
        assertThatThrownBy(() -> load(FULL).applyTo(builder, "one", null)).hasMessageContaining("Apply this one whole");
        assertThatThrownBy(() -> load("<template><log name='a' type='paper' description='b'/></template>")
                        .applyTo(builder))
                .hasMessageContaining("defines the log 'a' differently");
    }

    @Test
    void randomSettingsMeanTheSameAfterARoundTrip() {
        Random random = new Random(5);
        for (int round = 0; round < 300; round++) {
            String text = "a" + pick(random, List.of("<&\"'>", "\t\r\n", "${env:X}", "$${env:X}", "${env:", "😀\u0085"))
                    + "z";
            EtlTrailBuilder saved = EtlTrail.builder().log("a", "paper", Map.of("file", text, "description", text));
            for (int call = random.nextInt(12); call >= 0; call--) {
                saved.events(
                        random.nextBoolean() ? text : null,
                        random.nextBoolean() ? "s" : null,
                        events -> change(events, random));
            }
            String xml = valid(Template.of(saved));
            EtlTrailBuilder loaded = EtlTrail.builder();
            load(xml).applyTo(loaded);

            assertThat(loaded.settings().logs).as(xml).isEqualTo(saved.settings().logs);
            assertThat(meaning(loaded, text)).as(xml).isEqualTo(meaning(saved, text));
            assertThat(load(xml).toXml()).isEqualTo(xml);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void oneThatAPersonTypedLoadsTheSame(String encoding) {
        String typed = "\uFEFF"
                + FULL.replace("UTF-8", encoding.replaceAll("[LB]E", ""))
                        .replace(" xmlns=\"urn:etltrail:template:1\"", "")
                        .replace("\"true\"", "' TRUE '")
                        .replace("false", "False")
                        .replace("OnProgress", "ONPROGRESS")
                        .replace("source-name, message-text", "MessageText,SOURCE_NAME")
                        .replace("basic", "Basic")
                        .replace("500MB", "500 mb")
                        .replace("PT24H", "1d")
                        .replace("\n", " <!-- remark -->\r\n");
        assertThat(load(typed.getBytes(Charset.forName(encoding))).toXml()).isEqualTo(FULL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <records       | <recrods         | 11 | Did you mean 'records'?
            failures-only  | failure-only     | 11 | Did you mean 'failures-only'?
            job name       | job nmae         | 16 | needs the attribute 'name', not 'nmae'
            audit, store   | adit, store      | 7  | Did you mean 'audit'?
            paper          | papre            | 4  | Did you mean 'paper'?
            paper          | xls              | 4  | type 'xls'. Known: paper.
            paper          | text             | 4  | type 'text'. It needs the dependency io.etltrail:logging-providers
            paper          | CSV              | 4  | 'text' writes CSV. It needs the dependency
            "file"         | "fiel"           | 5  | Did you mean 'file'?
            basic          | bsic             | 7  | Did you mean 'basic'?
            message-text   | mesage-text      | 8  | Did you mean 'message-text'?
            OnInformation  | OnInfromation    | 9  | Did you mean 'OnInformation'?
            custom="true"  | ``               | 19 | add custom="true"
            OnInformation  | onerror          | 9  | named twice
            "false"        | "flase"          | 11 | must be true or false
            500MB          | 500KB            | 2  | at least 1 MB
            500MB          | 99999999999999TB | 2  | not a size
            PT24H          | daily            | 16 | not a duration
            LOG_USER}      | LOG_USR}         | 3  | LOG_USR is not set
            LOG_USER}      | LOG_USER         | 3  | A reference is written
            </log>         | </lgo>           | 6  | not well-formed
            min-rows       | min-row          | 12 | Did you mean 'min-rows'?
            "1000"         | "-1"             | 12 | not a number of rows
            "0.5"          | "101"            | 12 | from 0 to 100
            </log>         | a.csv</log>      | 4  | takes no text
            """)
    void aMistakeGivesItsLineAndWhatToDo(String right, String wrong, int line, String advice) {
        EtlTrailBuilder builder = EtlTrail.builder().home(folder);
        assertThatThrownBy(() -> {
                    load(FULL.replace(right, wrong))
                            .withVariables(VARIABLES::get)
                            .applyTo(builder);
                    builder.open();
                })
                .isInstanceOf(EtlTrailException.class)
                .hasMessageStartingWith("t.xml, line " + line + ": ")
                .hasMessageContaining(advice);
    }

    @Test
    void anEmptyFileAndAnUndeclaredEncodingAreNamed() {
        assertThatThrownBy(() -> load("")).hasMessageContaining("The file is empty");
        assertThatThrownBy(() -> load(FULL.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageEndingWith("Save the file as UTF-8.");
    }

    @Test
    void credentialsAreSavedAsReferences() {
        Template template = Template.of(EtlTrail.builder()
                .jdbc("jdbc:postgresql://db/etl?password=hunter1", "hunter2", "hunter3")
                .log("my-log", "paper", Map.of("api-key", "hunter4", "url", "https://me:hunter5@host/")));

        assertThat(valid(template))
                .doesNotContain("hunter")
                .contains("${env:ETLTRAIL_JDBC_URL}", "${env:ETLTRAIL_JDBC_PASSWORD}", "${env:ETL_LOG_MY_LOG_API_KEY}");
        assertThat(template.notes()).hasSize(5).noneMatch(note -> note.contains("hunter"));
        assertThat(load("<template><store password='hunter${env:A}' url='jdbc:x:y;password=${env:B};a=b'/></template>")
                        .toXml())
                .doesNotContain("hunter")
                .contains("password=${env:B};a=b");
    }

    @Test
    void whatCannotBeSavedIsReported() {
        LogProvider provider = (LogProvider) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {LogProvider.class}, (self, method, values) -> null);
        Template template = Template.of(EtlTrail.builder()
                .heartbeat(Duration.ofSeconds(9))
                .log("mine", provider)
                .events("a\u0001", null, events -> events.watch("a,b"))
                .records(
                        "j",
                        "s",
                        records -> records.key(String.class, item -> item).operation(String.class, item -> null)));

        valid(template);
        assertThat(String.join("\n", template.notes()))
                .contains(
                        "'mine' is a provider", "key of the step 's' of the job 'j' is a function", "The operation of")
                .contains("not saved: heartbeat.", "'a,b'", "XML cannot hold");
    }

    @Test
    void aDataSourceNoticesRecoveryAndUnwatchedSqlAreReportedAsNotSaved() {
        DataSource dataSource = (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (self, method, values) -> null);

        Template template = Template.of(EtlTrail.builder()
                .dataSource("log", dataSource)
                .observeSql(false)
                .batchRecover(true)
                .notices(notices -> notices.listener("mine", notice -> {})));

        assertThat(template.notes())
                .singleElement()
                .asString()
                .endsWith("not saved: dataSource, observeSql, batchRecover, notices.");
    }

    private static void change(EventSettings events, Random random) {
        switch (random.nextInt(7)) {
            case 0 -> events.mode(pick(random, List.of(LoggingMode.values())));
            case 1 -> events.level(pick(random, List.of(EventLevel.values())));
            case 2 ->
                events.logs(pick(random, List.of(new String[0], new String[] {"a"}, new String[] {"store", "a"})));
            case 3 -> events.watch(pick(random, List.of(new String[0], new String[] {"k", "b"})));
            case 4 -> events.without(pick(random, EVENTS));
            case 5 -> events.event(pick(random, EVENTS));
            default -> events.event(pick(random, EVENTS), Set.of(pick(random, List.of(EventProperty.values()))));
        }
    }

    private static List<Object> meaning(EtlTrailBuilder builder, String job) {
        var policy = builder.settings().policy;
        List<Object> meaning = new ArrayList<>();
        for (String name : List.of(job, "other")) {
            for (ScopeRules rules : List.of(policy.forJob(name), policy.narrow(policy.forJob(name), name, "s"))) {
                meaning.add(rules.events().givenLogs());
                meaning.add(rules.events().givenWatches());
                EVENTS.forEach(event -> meaning.add(rules.events().propertiesOf(event)));
                meaning.add(rules.events().propertiesOf("Unnamed"));
            }
        }
        return meaning;
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
