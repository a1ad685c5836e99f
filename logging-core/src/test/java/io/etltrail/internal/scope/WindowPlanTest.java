package io.etltrail.internal.scope;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.Watermark;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowPlanTest {

    private static final Instant NOW = Instant.parse("2026-06-01T12:00:00Z");
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final Watermark<Instant> TIMES = Watermark.of("times", Instant.EPOCH, Duration.ZERO);
    private static final Watermark<LocalDateTime> LOCAL = local(Duration.ZERO);

    /** A source writes rows around a change of its clocks, and is loaded at random moments. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Europe/Berlin",
                "America/New_York",
                "Australia/Lord_Howe",
                "Antarctica/Troll",
                "America/Santiago"
            })
    void everyRowIsLoadedWhateverTheClocksAndOneWrongDateDo(String zoneName) {
        ZoneId zone = ZoneId.of(zoneName);
        for (int seed = 0; seed < 24; seed++) {
            Random random = new Random(seed);
            Duration overlap = Duration.ofMinutes(seed % 2 * 10L);
            Watermark<LocalDateTime> watermark =
                    seed % 3 == 0 ? local(overlap) : local(overlap).inZone(zone);
            Instant change = zone.getRules()
                    .nextTransition(NOW.plus(Duration.ofDays(seed % 8 < 4 ? 0 : 180)))
                    .getInstant();
            Duration sourceAhead = Duration.ofSeconds(random.nextInt(-240, 240));
            int wrongDateAt = random.nextInt(120);
            List<LocalDateTime> source = new ArrayList<>();
            LocalDateTime mark = watermark.first();
            List<LocalDateTime> waiting = new ArrayList<>();
            Instant now = change.minus(Duration.ofHours(3));
            for (int i = 0; i < 60; i++) {
                // A row commits up to the overlap after it got its time.
                now = now.plusSeconds(random.nextInt(1, 900));
                Instant stamped = now.plus(sourceAhead).minusSeconds(random.nextLong(Math.max(1, overlap.toSeconds())));
                source.add(LocalDateTime.ofInstant(stamped, zone));
                waiting.add(LocalDateTime.ofInstant(stamped, zone));
                if (i == wrongDateAt) {
                    source.add(LocalDateTime.parse("2207-01-01T00:00"));
                }
                if (i == 59 || random.nextBoolean()) {
                    Instant loadedAt = i == 59 ? now.plusSeconds(300) : now;
                    WindowPlan<LocalDateTime> plan = plan(watermark, mark, Collections.max(source), loadedAt);
                    assertThat(plan.aheadBecause()).as("seed %d", seed).isNull();
                    waiting.removeIf(row -> row.isAfter(plan.from()) && !row.isAfter(plan.to()));
                    mark = plan.nextMark();
                }
            }
            assertThat(waiting).as("seed %d", seed).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2026-10-25T02:55, 0, Europe/Berlin, 2026-10-25T01:59:59",
        "2026-10-25T03:00, 0, Europe/Berlin, 2026-10-25T03:00",
        "2026-10-25T02:55, 0, UTC, 2026-10-25T02:55",
        "2026-11-01T01:30, 0, , 2026-11-01T00:59:59",
        "2026-03-29T03:02, 5, Europe/Berlin, 2026-03-29T01:57",
        "2026-06-01T02:55, 5, , 2026-06-01T02:50"
    })
    void onlyAChangeOfTheClocksStartsAWindowEarlier(LocalDateTime mark, int minutes, ZoneId zone, LocalDateTime start) {
        Watermark<LocalDateTime> watermark = local(Duration.ofMinutes(minutes));

        assertThat((zone == null ? watermark : watermark.inZone(zone)).startAfter(mark))
                .isEqualTo(start);
    }

    @Test
    void withinTheSlackARowIsLoadedButTheMarkStaysAtThePresent() {
        Instant soon = NOW.plusSeconds(300);

        assertThat(plan(TIMES, Instant.EPOCH, soon, NOW))
                .isEqualTo(new WindowPlan<>(Instant.EPOCH, soon, NOW, null, null));
        assertThat(plan(TIMES, Instant.EPOCH, soon.plusSeconds(1), NOW).to()).isEqualTo(NOW);
        assertThat(plan(TIMES.withSlack(Duration.ofHours(1)), Instant.EPOCH, soon.plusSeconds(1), NOW)
                        .warning())
                .isNull();
    }

    @Test
    void aLocalTimeIsInTheFutureOnlyIfItIsSoInItsZoneOrInAll() {
        LocalDateTime inKiribati = LocalDateTime.parse("2026-06-02T02:00");

        assertThat(plan(LOCAL, LOCAL.first(), inKiribati, NOW))
                .extracting(plan -> plan.to() + " " + plan.nextMark() + " " + plan.warning())
                .isEqualTo("2026-06-02T02:00 2026-06-01T13:55 null");
        assertThat(plan(LOCAL.inZone(BERLIN), LOCAL.first(), inKiribati, NOW).to())
                .isEqualTo("2026-06-01T14:00");
        assertThat(plan(LOCAL, LOCAL.first(), inKiribati.plusHours(1), NOW))
                .extracting(plan -> plan.to() + " " + plan.nextMark())
                .isEqualTo("2026-06-02T02:00 2026-05-31T23:55");
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, Europe/Berlin",
        "America/New_York, America/New_York",
        "America/New_York, UTC",
        "UTC, UTC",
        "America/New_York, Asia/Tokyo"
    })
    void withoutAZoneAWrongDateHidesNoRowOfASourceInTheJobsZoneOrFurtherEast(ZoneId job, ZoneId source) {
        // The source's clock is four minutes behind, which is within the slack.
        LocalDateTime nextRow = LocalDateTime.ofInstant(NOW.minusSeconds(240), source);
        for (int hours = 1; hours <= 30; hours++) {
            WindowPlan<LocalDateTime> plan = WindowPlan.of(LOCAL, LOCAL.first(), nextRow.plusHours(hours), NOW, job);

            assertThat(LOCAL.startAfter(plan.nextMark())).as("%d hours", hours).isBefore(nextRow);
        }
    }

    @ParameterizedTest
    @CsvSource({"Pacific/Kiritimati, 19", "UTC, 5", "America/New_York, 1", "Pacific/Honolulu, 1"})
    void withoutAZoneARowOfAnySourceIsLoadedAtOnceAndNotForEver(ZoneId source, int hourlyLoadsThatReadIt) {
        ZoneId job = ZoneId.of("America/New_York");
        LocalDateTime row = LocalDateTime.ofInstant(NOW, source);
        LocalDateTime mark = LOCAL.first();
        for (int hour = 0; hour < 48; hour++) {
            WindowPlan<LocalDateTime> plan = WindowPlan.of(LOCAL, mark, row, NOW.plusSeconds(hour * 3600L), job);

            assertThat(plan.to()).isEqualTo(row);
            assertThat(row.isAfter(plan.from())).as("hour %d", hour).isEqualTo(hour < hourlyLoadsThatReadIt);
            assertThat(plan.aheadBecause()).isNull();
            mark = plan.nextMark();
        }
    }

    @Test
    void aTimeMarkIsAheadOnlyIfNewRowsMayComeBeforeIt() {
        Instant future = NOW.plus(Duration.ofDays(1));
        assertThat(plan(TIMES, NOW, NOW.minusSeconds(3600), NOW).aheadBecause()).isNull();
        assertThat(plan(TIMES.toleratingDeletes(), future, future, NOW).aheadBecause())
                .contains("in the future");
        assertThat(plan(TIMES, future, null, NOW).aheadBecause()).isNull();
        assertThat(plan(Watermark.of("later", future, Duration.ZERO), future, NOW, NOW)
                        .aheadBecause())
                .isNull();

        LocalDateTime mark = LocalDateTime.parse("2026-06-01T13:00");
        LocalDateTime newest = mark.minusHours(2);
        assertThat(plan(LOCAL, mark, newest, NOW).aheadBecause()).contains("inZone()");
        assertThat(plan(LOCAL.inZone(BERLIN), mark, newest, NOW).aheadBecause()).isNull();
        assertThat(plan(LOCAL.toleratingDeletes(), mark, newest, NOW).aheadBecause())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "1000, 5, 20, true",
        "1000, 5, 999, true",
        "250, 100, 160, true",
        "250, 150, 160, false",
        "1000, 5, 1000, false",
        "1000, 5, , false",
        "100, 5, 20, false"
    })
    void aNumberAboveTheNewestIsAheadUnlessTheOverlapReachesTheFirstValue(
            long mark, long overlap, Long newest, boolean ahead) {
        Watermark<Long> ids = Watermark.of("ids", 100, overlap);
        WindowPlan<Long> plan = plan(ids, mark, newest, NOW);

        assertThat(plan.aheadBecause() != null).isEqualTo(ahead);
        assertThat(plan.nextMark()).isEqualTo(mark);
        assertThat(plan(ids.toleratingDeletes(), mark, newest, NOW).aheadBecause())
                .isNull();
    }

    @Test
    void whatCannotApplyIsRefused() {
        assertThatThrownBy(() -> TIMES.inZone(BERLIN)).hasMessageContaining("takes no zone");
        assertThatThrownBy(() -> TIMES.withSlack(Duration.ofSeconds(-1))).hasMessageContaining("from 0");
        assertThatThrownBy(() -> Watermark.of("ids", 0, 0).withSlack(Duration.ZERO))
                .hasMessageContaining("takes no slack");
        assertThatThrownBy(() -> Watermark.of("ids", 0, -1)).hasMessageContaining("negative");
        assertThatThrownBy(() -> local(Duration.ofSeconds(-1))).hasMessageContaining("negative");
    }

    private static <T extends Comparable<? super T>> WindowPlan<T> plan(
            Watermark<T> watermark, T mark, @Nullable T newest, Instant now) {
        return WindowPlan.of(watermark, mark, newest, now, BERLIN);
    }

    private static Watermark<LocalDateTime> local(Duration overlap) {
        return Watermark.of("local", LocalDateTime.parse("2020-01-01T00:00"), overlap);
    }
}
