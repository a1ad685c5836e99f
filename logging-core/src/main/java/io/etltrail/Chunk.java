package io.etltrail;

/**
 * The writes of one transaction, which count only once it has committed. Rejected and filtered records are logged at
 * once, so they survive a rollback.
 */
public interface Chunk extends Rows, AutoCloseable {

    /**
     * Journals the writes, runs the commit, and logs them as written. If the commit throws or the process dies during
     * it, they are IN_DOUBT.
     */
    <E extends Exception> void commit(Commit<E> commit) throws E;

    /**
     * Forgets the writes since the last commit, because they were rolled back and will be tried again. The rejected and
     * filtered records stay, and are not logged twice if the retry reports them again.
     */
    void discard();

    /** Logs the writes since the last commit as ROLLED_BACK. */
    @Override
    void close();

    /** The call that commits the transaction, such as {@code connection::commit}. */
    @FunctionalInterface
    interface Commit<E extends Exception> {
        void run() throws E;
    }
}
