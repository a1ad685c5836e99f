package io.etltrail.internal.setup;

import io.etltrail.Erasure;
import io.etltrail.ErasureReport;
import io.etltrail.internal.StoreNotes;
import io.etltrail.internal.delivery.JournalErasure;
import io.etltrail.internal.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Erases records in a store and in a home's journals, and lists the places that the erasure cannot reach. */
public final class Eraser {
    private Eraser() {}

    public static ErasureReport erase(Path home, Store store, Erasure erasure) {
        JournalErasure journals = new JournalErasure(home, store.erasures());
        ErasureReport report = store.erasures().erase(erasure, journals::erase);

        StoreNotes notes = new StoreNotes(home);
        List<String> notReached = new ArrayList<>(report.notReached());
        notReached.addAll(journals.notReached());
        notes.otherLogs().forEach((destination, name) -> notReached.add("The log '" + name + "': " + destination));
        Stream.concat(Stream.ofNullable(notes.newest()), Stream.ofNullable(notes.earlier()))
                .filter(other -> !other.equals(store.destination()))
                .distinct()
                .forEach(other -> notReached.add("Another store that this home has used: " + other));
        notReached.add("Backups, exported files, the application's own logging, and any home but " + home + ".");
        return new ErasureReport(
                report.kinds(),
                report.records(),
                report.keptInputs(),
                report.texts(),
                report.journalSegments(),
                List.copyOf(notReached));
    }
}
