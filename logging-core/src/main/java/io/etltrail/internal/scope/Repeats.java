package io.etltrail.internal.scope;

import io.etltrail.Outcome;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rejects and filters of a step's discarded transactions, which are logged already and which a retry may report
 * again. The step keeps them, because the retry may use a new chunk, or several transactions.
 */
final class Repeats {

    private final Map<Report, Long> expected = new HashMap<>();

    /** What has no key is known only by the thread that reports it. */
    record Report(Outcome outcome, Object keyOrThread) {

        static Report of(Outcome outcome, @Nullable String key) {
            return new Report(outcome, key == null ? Thread.currentThread() : key);
        }
    }

    synchronized void expect(Map<Report, Long> discarded) {
        discarded.forEach((report, records) -> expected.merge(report, records, Long::sum));
    }

    /** Tells how many of the records are repeats, and expects those no longer. */
    synchronized long take(Report report, long records) {
        Long waiting = expected.remove(report);
        if (waiting == null) {
            return 0;
        }
        if (waiting > records) {
            expected.put(report, waiting - records);
        }
        return Math.min(waiting, records);
    }

    /** After a commit, what this thread reports without a key is taken to be new. */
    synchronized void committed() {
        expected.remove(Report.of(Outcome.REJECTED, null));
        expected.remove(Report.of(Outcome.FILTERED, null));
    }
}
