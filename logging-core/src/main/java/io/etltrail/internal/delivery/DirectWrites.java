package io.etltrail.internal.delivery;

/** What a delivery writes to its log without the journal. Only the store gets anything that way. */
interface DirectWrites {

    DirectWrites NONE = new DirectWrites() {};

    /** Called before each batch, with the journal's end. */
    default void beforeBatch(JournalPump pump, long end) throws Exception {}

    /** Called when the log has all of the journal. */
    default void afterCatchingUp(JournalPump pump) throws Exception {}

    /** Called when the log has lost entries that it had stored. */
    default void afterLoss() {}

    /** Whether something is still to be written. Any thread may ask. */
    default boolean areWaiting() {
        return false;
    }
}
