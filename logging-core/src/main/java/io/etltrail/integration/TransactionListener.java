package io.etltrail.integration;

/** Is told how one transaction ends, on that transaction's thread. No method throws. */
public interface TransactionListener {

    /** The framework's view of a transaction's end, which the database's own answer may overrule. */
    enum End {
        COMMITTED,
        ROLLED_BACK,
        /** The result is not known, as when the commit threw. */
        UNKNOWN
    }

    /**
     * Whether this listener should be called before the transaction's other listeners. It is true for a chunk, whose
     * records must be journaled before a writer flushes, and false for a listener that collects what user code reports.
     */
    boolean goesFirst();

    /** Journals the writes, so that a kill leaves them in doubt and never missing. */
    void beforeCommit();

    /**
     * The commit has returned. This call is needed only if other listeners may run statements before {@link #ended}.
     */
    void afterCommit();

    void ended(End end);
}
