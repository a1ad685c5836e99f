package io.etltrail.console.internal;

import io.etltrail.Resolution;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.internal.format.Phrases;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One outcome of a record on a page. */
record RecordView(RecordInfo info) {

    String key() {
        return Phrases.keyOf(info);
    }

    @Nullable
    String keyLink() {
        return info.key() == null ? null : QueryString.link("record", "key", info.key());
    }

    String runLink() {
        return QueryString.link("run", "id", info.runId());
    }

    String tone() {
        return info.resolution() != null
                ? "idle"
                : info.outcome().isFailure() ? "bad" : info.outcome().isWritten() ? "good" : "idle";
    }

    Moment ended() {
        return new Moment(info.endedAt());
    }

    @Nullable
    String resolution() {
        return Phrases.resolution(info);
    }

    @Nullable
    String resolutionLink() {
        Resolution resolution = info.resolution();
        return resolution == null || resolution.runId() == null
                ? null
                : QueryString.link("run", "id", resolution.runId());
    }

    @Nullable
    String origin() {
        return Phrases.origin(info);
    }

    /** The original failure, if this outcome comes from a repair run, and otherwise null. */
    @Nullable
    RecordView repairOf() {
        return info.repairOf() == null ? null : new RecordView(info.repairOf());
    }

    String attributes() {
        return Phrases.pairs(info.attributes());
    }

    String reason() {
        return Objects.requireNonNullElse(Phrases.reason(info), meaningOfOutcome());
    }

    String restOfReason() {
        return Phrases.afterFirstLine(info.error());
    }

    /** The further lines of the reason itself, without the exceptions that it came from or was wrapped in. */
    String restOfOwnReason() {
        return restOfReason()
                .lines()
                .takeWhile(line -> !line.startsWith("wrapped in ") && !line.startsWith("from " + info.errorCode()))
                .collect(Collectors.joining("\n"));
    }

    /** Explains an outcome that has no error message. It is empty for outcomes that need no explanation. */
    String meaningOfOutcome() {
        return switch (info.outcome()) {
            case ROLLED_BACK -> "Undone with its chunk, through no fault of its own.";
            case LOST -> "Read, but never written, filtered or rejected.";
            case IN_DOUBT -> "Its commit has no known result.";
            default -> "";
        };
    }
}
