package io.etltrail.internal.delivery;

import io.etltrail.internal.Notices;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.journal.Manifest;
import io.etltrail.internal.policy.Redactor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Delivers to one log what dead processes left for the same destination, a batch at a time and oldest first. */
final class Leftovers {

    private static final int ATTEMPTS = 3;

    private final NamedLog log;
    private final DeadJournals dead;
    private final Redactor redactor;
    private final Deque<Path> waiting;
    private @Nullable Current current;
    private int failures;

    Leftovers(NamedLog log, List<Path> journals, DeadJournals dead, Redactor redactor) {
        this.log = log;
        this.dead = dead;
        this.redactor = redactor;
        waiting = new ArrayDeque<>(journals);
    }

    /** Takes one step, and tells whether all is done. It is only called while the log takes our own entries. */
    boolean advance() {
        Path path = waiting.peek();
        if (path == null) {
            return true;
        }
        try {
            if (current == null) {
                current = adopt(path);
            }
            if (current == null || current.advance()) {
                next();
            }
        } catch (Exception | Error e) {
            release();
            if (++failures == ATTEMPTS) {
                Notices.warn("The journal " + path + " could not be delivered to " + log + ", and is kept: "
                        + redactor.rootCause(e));
                next();
            }
        }
        return waiting.isEmpty();
    }

    private @Nullable Current adopt(Path path) throws IOException {
        DeadJournals.Adopted journal = dead.adopt(path);
        if (journal == null) {
            return null;
        }
        JournalFolder folder = journal.folder();
        for (Manifest.Log theirs : folder.manifest().logs()) {
            if (theirs.destination().equals(log.entry().destination()) && !folder.isDelivered(theirs.name())) {
                return new Current(journal, theirs.name(), new Feed(folder, theirs.name(), log.provider()));
            }
        }
        journal.close();
        return null;
    }

    private void next() {
        release();
        waiting.poll();
        failures = 0;
    }

    void release() {
        Current finished = current;
        current = null;
        if (finished != null) {
            Quietly.close(finished.feed());
            Quietly.close(finished.journal());
        }
    }

    private record Current(DeadJournals.Adopted journal, String log, Feed feed) {

        boolean advance() throws Exception {
            boolean done = feed.advance(journal.sealedEnd());
            if (done) {
                journal.folder().markDelivered(log);
            }
            return done;
        }
    }
}
