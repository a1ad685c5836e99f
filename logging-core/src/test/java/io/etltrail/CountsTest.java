package io.etltrail;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CountsTest {

    private static final Counts UPDATES =
            Counts.UNKNOWN.plus(Outcome.INSERTED, 0).plus(Outcome.UPDATED, 1_235);
    private static final Counts MIXED = UPDATES.plus(Outcome.WRITTEN, 43);

    @Test
    void theKindsReadAsPartsOfTheWritten() {
        assertThat(UPDATES.plus(Outcome.DELETED, 19).plus(Outcome.REJECTED, 2))
                .hasToString("1,254 written (1,235 updated, 19 deleted), 2 rejected");
        assertThat(MIXED).hasToString("1,278 written (0 inserted, 1,235 updated, 43 of unknown kind)");
        assertThat(Counts.UNKNOWN.plus(Outcome.WRITTEN, 43)).hasToString("43 written");
    }

    @Test
    void aTotalHasNoZeroThatRowsOfUnknownKindCouldBelie() {
        assertThat(UPDATES.asTotal()).isEqualTo(UPDATES);
        assertThat(MIXED.asTotal().get(Count.INSERTED)).isNull();
        assertThat(MIXED.asTotal()).hasToString("1,278 written (1,235 updated, 43 of unknown kind)");
    }
}
