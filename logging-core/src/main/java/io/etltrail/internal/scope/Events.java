package io.etltrail.internal.scope;

import io.etltrail.internal.Jvm;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.Source;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes the events of one run or step.
 *
 * @param sourceId derived from the names on the way down from the job, so it is the same in every run
 */
record Events(Source source, UUID sourceId, Redactor redactor) {

    private static final int DATA_LIMIT = 64 * 1024;

    static Events ofRun(Source run, Redactor redactor) {
        return new Events(run, idOf(run.name()), redactor);
    }

    Events ofStep(Source step) {
        return new Events(step, idOf(sourceId + "/" + step.name()), redactor);
    }

    /** The message must have been redacted. */
    List<Entry> of(
            String event, Instant start, Instant end, @Nullable String message, int dataCode, byte @Nullable [] data) {
        return List.of(new EventEntry(
                source,
                event,
                start,
                end,
                dataCode,
                Jvm.COMPUTER,
                Jvm.OPERATOR,
                source.name(),
                sourceId,
                message,
                data == null ? null : redactor.data(data, DATA_LIMIT)));
    }

    private static UUID idOf(String path) {
        return UUID.nameUUIDFromBytes(path.getBytes(StandardCharsets.UTF_8));
    }
}
