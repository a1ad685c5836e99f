package io.etltrail.internal.delivery;

import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.journal.LogCursor;
import io.etltrail.internal.journal.SegmentErasure;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.store.ErasureRule;
import io.etltrail.internal.store.ErasureStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;

/**
 * Erases records in a home's journals, up to the position that the store has reached. Later entries must be delivered
 * first, because only the store's rows show which events are about a record.
 */
public final class JournalErasure {
    private static final Duration WAIT_FOR_DELIVERY = Duration.ofSeconds(10);
    private static final Duration WAIT_FOR_OWNER = Duration.ofSeconds(30);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Map<Path, Long> delivered = new LinkedHashMap<>();
    private final List<String> notReached = new ArrayList<>();

    /** Waits until the store has what live processes have logged so far. */
    public JournalErasure(Path home, ErasureStore store) {
        long deadline = System.nanoTime() + WAIT_FOR_DELIVERY.toNanos();
        try {
            for (Path journal : JournalFolder.list(home)) {
                guarded(journal, () -> awaitDelivery(journal, store, deadline));
            }
        } catch (IOException e) {
            notReached.add("The journals in " + home + ", which cannot be listed: " + Redactor.PLAIN.rootCause(e));
        }
    }

    /** Returns how many segments were rewritten. */
    public int erase(ErasureRule rule) {
        int[] rewritten = {0};
        delivered.forEach((journal, until) -> guarded(journal, () -> rewritten[0] += erase(journal, rule, until)));
        return rewritten[0];
    }

    /** The journals that may still have the value, each as a sentence. */
    public List<String> notReached() {
        return notReached;
    }

    private void awaitDelivery(Path journal, ErasureStore store, long deadline) throws IOException {
        long end = JournalFolder.endOf(journal);
        long reached = LogCursor.position(store.reached(JournalFolder.idOf(journal)));
        while (reached < end && isLive(journal) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(PAUSE.toNanos());
            reached = LogCursor.position(store.reached(JournalFolder.idOf(journal)));
        }
        if (reached < end) {
            notReached.add("The journal " + journal + ", of which this store has not been given all. "
                    + (isLive(journal)
                            ? "Erase again once its process has delivered it."
                            : "Run 'etltrail replay', and erase again."));
        }
        if (reached > 0) {
            delivered.put(journal, reached);
        }
    }

    /** Erases in one journal. Its owner may exit at any moment, and another process may then be delivering it. */
    private static int erase(Path journal, ErasureRule rule, long until) throws IOException {
        long deadline = System.nanoTime() + WAIT_FOR_OWNER.toNanos();
        if (isLive(journal)) {
            try (ErasureRequest request = new ErasureRequest(journal, rule, until)) {
                while (isLive(journal)) {
                    OptionalInt answer = request.answer();
                    if (answer.isPresent()) {
                        return answer.getAsInt();
                    }
                    pause(deadline, "its process does not answer");
                }
            }
        }
        while (JournalFolder.exists(journal)) {
            try (JournalFolder dead = JournalFolder.adopt(journal)) {
                if (dead != null) {
                    return new SegmentErasure(rule::apply, until).applyTo(dead);
                }
            }
            pause(deadline, "another process is delivering it");
        }
        return 0;
    }

    private static boolean isLive(Path journal) throws IOException {
        return JournalFolder.lookIfDead(journal) == null && JournalFolder.exists(journal);
    }

    private static void pause(long deadline, String obstacle) throws IOException {
        if (System.nanoTime() - deadline > 0) {
            throw new IOException(obstacle);
        }
        LockSupport.parkNanos(PAUSE.toNanos());
    }

    private interface Work {
        void run() throws IOException;
    }

    private void guarded(Path journal, Work work) {
        try {
            work.run();
        } catch (IOException | UncheckedIOException e) {
            if (!Files.notExists(journal)) { // Otherwise its process has just ended, and deleted it.
                notReached.add("The journal " + journal + ": " + Redactor.PLAIN.rootCause(e));
            }
        }
    }
}
