package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Resolution;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a failure. It is open if it has neither a resolution nor a successor.
 *
 * @param successor a later failure of the same record, which supersedes this one
 */
public record Verdict(
        @Nullable Resolution resolution, @Nullable FailureId successor) {
    static final Verdict OPEN = new Verdict(null, null);

    static Verdict resolved(Resolution resolution) {
        return new Verdict(resolution, null);
    }

    static Verdict failedAgain(int detailId, long position) {
        return new Verdict(null, new FailureId(detailId, position));
    }

    public boolean isOpen() {
        return resolution == null && successor == null;
    }
}
