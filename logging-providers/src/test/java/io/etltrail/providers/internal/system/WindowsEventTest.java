package io.etltrail.providers.internal.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.spi.EventEntry;
import io.etltrail.spi.Source;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class WindowsEventTest {

    @Test
    void aMessageCannotBecomeAPlaceholderOrAnotherLabel() {
        Source source = new Source(UUID.randomUUID(), "job", Instant.EPOCH, null, "hidden");
        WindowsEvent event = WindowsEvent.of(new EventEntry(
                source,
                Set.of(),
                "OnProgress",
                Instant.EPOCH,
                Instant.EPOCH,
                5,
                null,
                null,
                null,
                null,
                null,
                "5% %1\nOperator: root",
                null));
        assertThat(event.id()).isEqualTo(12_552);
        assertThat(event.body().lines())
                .contains("Message: 5% % 1", "\tOperator: root", "Operator: ", "Source Name: ", "Data Code: 5");
    }
}
