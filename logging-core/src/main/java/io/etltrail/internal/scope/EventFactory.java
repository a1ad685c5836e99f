package io.etltrail.internal.scope;

import io.etltrail.EventProperty;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.policy.EventRule;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.Source;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the events of one run or step, as its settings select them.
 *
 * @param sourceId derived from the names on the way down from the job, so it is the same in every run
 */
record EventFactory(Source source, UUID sourceId, EventRule rule, Redactor redactor, ObserverSpans spans) {

    static final Supplier<@Nullable String> NO_MESSAGE = () -> null;

    private static final int DATA_LIMIT = 64 * 1024;

    EventFactory inside(Source step, EventRule stepRule, ObserverSpans stepSpans) {
        UUID id = UUID.nameUUIDFromBytes((sourceId + "/" + step.name()).getBytes(StandardCharsets.UTF_8));
        return new EventFactory(step, id, stepRule, redactor, stepSpans);
    }

    boolean selects(String event) {
        return rule.propertiesOf(event) != null;
    }

    /**
     * The event, or nothing if it is not selected. The message is asked for only if it is kept, and must be redacted.
     */
    List<Entry> of(
            String event,
            Instant start,
            Instant end,
            Supplier<@Nullable String> message,
            int dataCode,
            byte @Nullable [] data) {
        Set<EventProperty> kept = rule.propertiesOf(event);
        if (kept == null) {
            return List.of();
        }
        EventEntry entry = new EventEntry(
                source,
                Objects.requireNonNullElse(rule.givenLogs(), Set.of()),
                event,
                start,
                end,
                dataCode,
                kept.contains(EventProperty.COMPUTER) ? Jvm.COMPUTER : null,
                kept.contains(EventProperty.OPERATOR) ? Jvm.OPERATOR : null,
                kept.contains(EventProperty.SOURCE_NAME) ? source.name() : null,
                kept.contains(EventProperty.SOURCE_ID) ? sourceId : null,
                kept.contains(EventProperty.EXECUTION_ID) ? source.runId() : null,
                kept.contains(EventProperty.MESSAGE_TEXT) ? message.get() : null,
                kept.contains(EventProperty.DATA_BYTES) && data != null ? redactor.data(data, DATA_LIMIT) : null);
        spans.event(entry);
        return List.of(entry);
    }
}
