package io.etltrail.jdbc.internal.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class StepFamilyTest {
    /** A negative length stands for a step whose end has not arrived. */
    private static LoggedStep step(int id, long start, long length) {
        Instant end = length < 0 ? null : Instant.ofEpochSecond(start + length);
        return new LoggedStep(
                id,
                id,
                "run",
                "job",
                "load",
                null,
                new StepKinds("load", null, Set.of()),
                Instant.ofEpochSecond(start),
                end);
    }

    @Test
    void itFindsTheStepsThatHadNotEndedInWhateverOrderTheyArrived() {
        Random random = new Random(16);
        for (int round = 0; round < 200; round++) {
            List<LoggedStep> steps = IntStream.rangeClosed(1, 20)
                    .mapToObj(id -> step(id, id * 10L + random.nextInt(60), random.nextInt(40) - 1))
                    .toList();
            StepFamily family = new StepFamily(steps);
            for (LoggedStep failed : steps) {
                assertThat(family.idsFrom(failed).stream().filter(id -> family.after(failed, id) != null))
                        .containsExactlyElementsOf(steps.stream()
                                .filter(other -> !other.equals(failed))
                                .filter(other -> other.endedAt() == null
                                        || !other.endedAt().isBefore(failed.startedAt()))
                                .map(LoggedStep::detailId)
                                .toList());
            }
        }
    }

    @Test
    @Timeout(20)
    void aYearOfAHundredPartitionsStartsEachSearchAtItsOwnNight() {
        List<LoggedStep> steps = IntStream.range(0, 36_500)
                .mapToObj(id -> step(id, id / 100 * 86_400L, 60))
                .toList();
        StepFamily family = new StepFamily(steps);

        assertThat(steps).allMatch(step -> family.idsFrom(step).get(0) == step.detailId() / 100 * 100);
    }
}
