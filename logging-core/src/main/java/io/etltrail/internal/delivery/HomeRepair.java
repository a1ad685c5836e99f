package io.etltrail.internal.delivery;

import io.etltrail.internal.FileIdentity;
import io.etltrail.internal.StoreNotes;
import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.policy.Redactor;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Recreates the home and this process's journal after somebody has deleted them, and reports the deletion. */
final class HomeRepair {

    private final Journal journal;
    private final DeletionNotes deletions;
    private final Redactor redactor;
    private final StoreNotes notes;
    private volatile FileIdentity home;
    private volatile @Nullable String fault;

    HomeRepair(Path home, StoreNotes notes, Journal journal, DeletionNotes deletions, Redactor redactor) {
        this.home = FileIdentity.of(home);
        this.journal = journal;
        this.deletions = deletions;
        this.redactor = redactor;
        this.notes = notes;
    }

    void start() {
        journal.restoreWhenDeleted(this::restored);
    }

    /** Is cheap unless there is something to repair: it only checks that a few files are still there. */
    void repairIfDeleted() {
        try {
            journal.folder().restoreIfDeleted();
            notes.restore();
            fault = null;
        } catch (IOException e) {
            String why = redactor.rootCause(e);
            if (fault == null) {
                deletions.tellLoss(
                        "the journal " + journal.folder().path() + " was deleted", "It cannot be made again: " + why);
            }
            fault = "It was deleted, and cannot be made again: " + why;
        }
    }

    /** Why the journal cannot be recreated, or null. */
    @Nullable
    String fault() {
        return fault;
    }

    private void restored(int lostSegments) {
        String kept = lostSegments == 0
                ? "It has been made again, with all of this process's journal."
                : "It has been made again, without " + lostSegments + " segments of this process's journal.";
        String journalWasDeleted = "the journal " + journal.folder().path() + " was deleted";
        if (home.isGone()) {
            home = FileIdentity.of(home.path());
            deletions.tellLoss(
                    "the home " + home.path() + " was deleted",
                    kept + " The files that logs had in it are lost, and so are the journals of dead processes.");
        } else if (lostSegments > 0) {
            deletions.tellLoss(journalWasDeleted, kept);
        } else {
            deletions.tell(journalWasDeleted, kept + " A dead process's journal that was deleted with it is lost.");
        }
    }
}
