package io.etltrail.internal.delivery;

import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reports and remembers the files and databases that were deleted, replaced or dropped while this process was logging
 * to them.
 */
public final class DeletionNotes {

    /**
     * A deletion that has destroyed a part of a log or of the journal. The number distinguishes two losses with the
     * same description.
     */
    public record Loss(int number, String what) {}

    private final Set<String> all = new LinkedHashSet<>();
    private volatile @Nullable Loss lastLoss;

    /** Reports a deletion that has lost nothing that this process logged. */
    synchronized void tell(String what, String consequence) {
        String sentences = "While this process ran, " + Text.sentence(what) + " " + consequence;
        all.add(sentences);
        Notices.warn(sentences);
    }

    synchronized void tellLoss(String what, String consequence) {
        Loss before = lastLoss;
        lastLoss = new Loss(before == null ? 1 : before.number() + 1, what);
        tell(what, consequence);
    }

    synchronized List<String> all() {
        return List.copyOf(all);
    }

    @Nullable
    Loss lastLoss() {
        return lastLoss;
    }
}
