package io.etltrail.internal.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class BatchSizeTest {

    private final BatchSize size = new BatchSize();
    private final int first = size.items();

    @Test
    void itGrowsOnlyWithABacklog() {
        size.took(1, false);
        assertThat(size.items()).isEqualTo(first);

        size.took(1, true);
        assertThat(size.items()).isGreaterThan(first);
    }

    @Test
    void aLogThatIsAlwaysSlowKeepsLargeBatchesAndGetsThemBackAfterAnOutage() {
        for (int i = 0; i < 10; i++) {
            size.failed();
        }
        assertThat(size.items()).isLessThan(first);

        for (int i = 0; i < 10; i++) {
            size.took(Duration.ofSeconds(12).toNanos(), true);
        }
        assertThat(size.items()).isEqualTo(first);
    }
}
