package io.etltrail.query.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.EtlTrailException;
import java.time.Duration;
import java.time.ZonedDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedTimeTest {

    private static final ZonedDateTime NOW = ZonedDateTime.parse("2027-02-01T12:00+01:00[Europe/Berlin]");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-01-31",
                " 2027/1/31 ",
                "20270131",
                "31.01.2027",
                "31. 1. 2027",
                "1/31/2027",
                "31-Jan-2027",
                "31 JANUARY 2027",
                "Jan 31, 2027",
                "Sunday, January 31st 2027",
                "Yesterday"
            })
    void aDayIsTheSameHoweverItIsSpelt(String typed) {
        TypedTime day = TypedTime.parse(typed, NOW);

        assertThat(day.start()).isEqualTo("2027-01-30T23:00:00Z");
        assertThat(day.end()).isEqualTo("2027-01-31T23:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-01-31 22:00",
                "2027-01-31T22:00:00.000",
                "2027-01-31T21:00Z",
                "2027-01-31 21:00:00 UTC",
                "2027-01-31 16:00:00-05:00",
                "1/31/2027 10:00:00\u202FPM",
                "yesterday 10pm",
                "31.01.2027, 22:00",
                "14h",
                "14 hours ago",
                "PT14H",
                "13h 60min"
            })
    void soIsAMoment(String typed) {
        assertThat(TypedTime.parse(typed, NOW).start()).isEqualTo("2027-01-31T21:00:00Z");
    }

    @ParameterizedTest
    @CsvSource({
        "01/02/2027, 2027-02-01 or 2027-01-02",
        "2027-02-30, no real time",
        "P99999999999999D, no real time",
        "2026-10-25 02:30, Add its offset",
        "31/1/27, is not a time",
        "2027, is not a time",
        "6m, minutes or months"
    })
    void whatCouldMeanTwoThingsIsRefusedWithTheCause(String typed, String cause) {
        assertThatThrownBy(() -> TypedTime.parse(typed, NOW))
                .isInstanceOf(EtlTrailException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void anAgeNeedsItsUnit() {
        assertThat(Ages.parse("6 Months")).isEqualTo(Duration.ofDays(180));
        assertThatThrownBy(() -> Ages.parse("30")).hasMessageContaining("a unit");
    }
}
