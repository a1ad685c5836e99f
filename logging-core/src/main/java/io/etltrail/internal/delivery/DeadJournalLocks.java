package io.etltrail.internal.delivery;

import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.journal.JournalFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets the logs of one process share the lock on a dead process's journal, so that each can read it at its own pace.
 */
final class DeadJournalLocks {

    private final Map<Path, Adopted> adopted = new HashMap<>();

    /** Null if the journal has an owner, or is gone. */
    synchronized @Nullable Adopted adopt(Path path) throws IOException {
        Adopted journal = adopted.get(path);
        if (journal == null) {
            JournalFolder folder = JournalFolder.adopt(path);
            if (folder == null) {
                return null;
            }
            journal = new Adopted(folder);
            adopted.put(path, journal);
        }
        journal.users++;
        return journal;
    }

    /** A dead process's journal. It stays locked until every caller that adopted it has closed it. */
    final class Adopted implements Closeable {

        private final JournalFolder folder;
        private int users;
        private long end = -1;

        private Adopted(JournalFolder folder) {
            this.folder = folder;
        }

        JournalFolder folder() {
            return folder;
        }

        /** Seals the journal on the first call, and returns its end position. */
        synchronized long sealedEnd() throws IOException {
            if (end < 0) {
                end = Journal.seal(folder);
            }
            return end;
        }

        @Override
        public void close() throws IOException {
            synchronized (DeadJournalLocks.this) {
                if (--users == 0) {
                    adopted.remove(folder.path());
                    folder.close();
                }
            }
        }
    }
}
