package io.etltrail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.spi.EventEntry;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerTreeTest {

    @TempDir
    Path home;

    private final Recorder audit = new Recorder("audit");

    @Test
    void aChildInheritsOrIsEnabledUnderADisabledParent() {
        run(builder()
                .events(events -> events.event("oninformation"))
                .events("job", "outer", events -> events.mode(LoggingMode.DISABLED))
                .events(null, "enabled", events -> events.logs("audit"))
                .events(
                        null,
                        "inherits",
                        events -> events.mode(LoggingMode.USE_PARENT_SETTING).level(EventLevel.VERBOSE)));

        assertThat(Recorder.storeOf(home).events()).containsExactly("job OnInformation");
        assertThat(audit.events()).containsExactly("job OnInformation", "enabled OnInformation");
        assertThat(Recorder.storeOf(home).steps()).containsOnlyKeys("outer", "inherits", "enabled");
        assertThat(Recorder.storeOf(home).rows()).hasSize(1);
    }

    @Test
    void anEventCarriesOnlyItsSelectedProperties() {
        run(builder()
                .events(events ->
                        events.event("OnInformation", Set.of(EventProperty.MESSAGE_TEXT, EventProperty.SOURCE_ID))));

        assertThat(audit.all(EventEntry.class))
                .hasSize(4)
                .allSatisfy(event -> assertThat(event)
                        .hasNoNullFieldsOrPropertiesExcept(
                                "computer", "operator", "sourceName", "executionId", "dataBytes")
                        .extracting("computer", "operator", "sourceName", "executionId")
                        .containsOnlyNulls());
    }

    @Test
    void aSourceIdIsTheSameInEveryRun() {
        run(builder());
        run(builder());

        assertThat(audit.all(EventEntry.class).stream()
                        .map(EventEntry::sourceId)
                        .distinct())
                .hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "ERRORS, OnError",
        "BASIC, OnPreExecute OnInformation OnWarning OnError OnMine OnPostExecute",
        "PERFORMANCE, OnPreExecute OnWarning OnError OnProgress OnPostExecute",
        "VERBOSE, OnPreExecute OnInformation OnWarning OnError OnProgress OnVariableValueChanged OnMine OnPostExecute"
    })
    void aLevelSelectsItsEvents(EventLevel level, String events) {
        try (EtlTrail trail =
                builder().events(settings -> settings.level(level)).open()) {
            trail.run("job", run -> {
                run.info("i");
                run.warning("w");
                run.error(new IllegalStateException());
                run.progress(1, 2);
                run.variable("v", 1);
                run.event("OnMine", "m");
            });
        }

        assertThat(audit.all(EventEntry.class)).extracting(EventEntry::event).containsExactly(events.split(" "));
    }

    @Test
    void theValueOfADisabledEventIsNotEvenTurnedIntoText() {
        Object expensive = new Object() {
            @Override
            public String toString() {
                return Assertions.fail("it was asked for its text");
            }
        };

        try (EtlTrail trail = builder()
                .events(events -> events.without("OnVariableValueChanged"))
                .open()) {
            trail.run("job", run -> run.variable("v", expensive));
        }

        assertThat(audit.events()).containsExactly("job OnPreExecute", "job OnPostExecute");
    }

    @Test
    void aMisspeltLogStopsTheStart() {
        assertThatThrownBy(
                        () -> builder().events(events -> events.logs("audti")).open())
                .hasMessageContaining("Did you mean 'audit'?");
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void aNameThatNothingHadButOneNearlyHadIsReported() {
        EtlTrailBuilder builder = builder()
                .records("job", "outre", records -> records.key("id"))
                .records("another job", null, records -> records.key("id"));

        run(builder);

        assertThat(builder.settings().policy.likelyTypos())
                .containsExactly("The settings for 'outre' were not used. Did you mean 'outer'?");
    }

    private EtlTrailBuilder builder() {
        return EtlTrail.builder().home(home).log("audit", audit);
    }

    private static void run(EtlTrailBuilder builder) {
        try (EtlTrail trail = builder.open()) {
            trail.run("job", run -> {
                run.info("hello");
                run.step("outer", outer -> {
                    outer.info("hello");
                    outer.record("k").written();
                    outer.step("inherits", step -> step.info("hello"));
                    outer.step("enabled", step -> step.info("hello"));
                });
            });
        }
    }
}
