package io.etltrail.internal.store;

import io.etltrail.Erasure;
import io.etltrail.ErasureReport;
import java.util.UUID;
import java.util.function.ToIntFunction;

/** The store's part of an erasure. Its methods wait for the database, and throw if it fails. */
public interface ErasureStore {
    /** The store's cursor in a journal, or 0 if it has had nothing of it. */
    long reached(UUID journal);

    /**
     * Finds what to erase, has it removed from the journals, and only then deletes it from the store. An interrupted
     * erasure can therefore be repeated, and nothing that was deleted can be delivered again.
     *
     * @param inJournals returns how many segments it has rewritten; a dry run does not call it
     */
    ErasureReport erase(Erasure erasure, ToIntFunction<ErasureRule> inJournals);
}
