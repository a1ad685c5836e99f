package io.etltrail.internal.scope;

import io.etltrail.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a retry from logging a reject or filter twice. It remembers those of a step's discarded transactions, which are
 * already logged. It belongs to the step, because the retry may use a new chunk or several transactions. If there are
 * many keys, they are kept on disk.
 */
final class RepeatedReports {

    private final Supplier<Path> folder;
    private final Consumer<IOException> onFailure;
    private final Map<Keyless, Long> keyless = new HashMap<>();
    private final ReportTable keyed;

    /** Reports without a key can be matched only by their outcome and the thread that makes them. */
    private record Keyless(Outcome outcome, Thread thread) {

        static Keyless of(Outcome outcome) {
            return new Keyless(outcome, Thread.currentThread());
        }
    }

    /** If the disk fails, the keys on it are forgotten, so their repeats are logged twice. */
    RepeatedReports(Supplier<Path> folder, Consumer<IOException> onFailure) {
        this.folder = folder;
        this.onFailure = onFailure;
        keyed = new ReportTable(folder);
    }

    /** The rejects and filters that one chunk has reported since its last commit. Not thread-safe. */
    final class OfChunk {

        private final Map<Keyless, Long> reportedKeyless = new HashMap<>();
        private final ReportList reportedKeys = new ReportList(folder);

        /**
         * Remembers the records, and returns how many of them are not repeats. With a key, {@code records} is always 1.
         */
        long notYetLogged(Outcome outcome, @Nullable String key, long records) {
            if (key == null) {
                reportedKeyless.merge(Keyless.of(outcome), records, Long::sum);
                return records - take(Keyless.of(outcome), records);
            }
            KeyedReport report = new KeyedReport(outcome, key);
            reportedKeys.add(report);
            return take(report) ? 0 : 1;
        }

        /** After a commit, what this thread reports without a key is taken to be new. */
        void committed() {
            forget();
            synchronized (RepeatedReports.this) {
                keyless.remove(Keyless.of(Outcome.REJECTED));
                keyless.remove(Keyless.of(Outcome.FILTERED));
            }
        }

        void discarded() {
            try {
                synchronized (RepeatedReports.this) {
                    reportedKeyless.forEach((report, records) -> keyless.merge(report, records, Long::sum));
                    reportedKeys.addTo(keyed);
                }
            } catch (IOException e) {
                failed(e);
            }
            forget();
        }

        private void forget() {
            reportedKeyless.clear();
            reportedKeys.clear();
        }
    }

    OfChunk ofChunk() {
        return new OfChunk();
    }

    /** Returns how many of the records are repeats, and stops expecting those. */
    private synchronized long take(Keyless report, long records) {
        Long waiting = keyless.remove(report);
        if (waiting == null) {
            return 0;
        }
        if (waiting > records) {
            keyless.put(report, waiting - records);
        }
        return Math.min(waiting, records);
    }

    private boolean take(KeyedReport report) {
        try {
            synchronized (this) {
                return keyed.take(report);
            }
        } catch (IOException e) {
            failed(e);
            return false;
        }
    }

    private void failed(IOException e) {
        forgetKeys();
        onFailure.accept(e);
    }

    synchronized void forgetKeys() {
        keyed.clear();
    }
}
