package io.etltrail.cli.internal.web;

import io.etltrail.cli.internal.output.Words;
import io.etltrail.jdbc.internal.read.RecordInfo;
import org.jspecify.annotations.Nullable;

/** One outcome of a record on a page. */
record RecordRow(RecordInfo info) {

    String key() {
        return Words.keyOf(info);
    }

    @Nullable
    String keyLink() {
        return info.key() == null ? null : Query.link("record", "key", info.key());
    }

    String runLink() {
        return Query.link("run", "id", info.runId());
    }

    String tone() {
        return info.outcome().isFailure() ? "bad" : info.outcome().isWritten() ? "good" : "idle";
    }

    Moment ended() {
        return new Moment(info.endedAt());
    }

    String attributes() {
        return Words.pairs(info.attributes());
    }

    @Nullable
    String reason() {
        String reason = Words.reason(info);
        return reason != null
                ? reason
                : switch (info.outcome()) {
                    case ROLLED_BACK -> "Undone with its chunk, through no fault of its own.";
                    case LOST -> "Read, but never written, filtered or rejected.";
                    case IN_DOUBT -> "Its commit has no known result.";
                    default -> null;
                };
    }
}
