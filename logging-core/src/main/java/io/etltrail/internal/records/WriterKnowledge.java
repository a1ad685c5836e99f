package io.etltrail.internal.records;

import io.etltrail.integration.WriterTraits;
import io.etltrail.integration.WriterTraits.Rollback;
import io.etltrail.internal.policy.RecordRule;

/** What is known about a step's writer: the traits of its type, and how it has behaved in the chunks so far. */
final class WriterKnowledge {
    private final WriterTraits traits;
    private volatile boolean writesBySql;
    private volatile boolean hasCommittedEarly;
    private volatile boolean hasUnwrapped;
    private volatile boolean hasWrittenOutsideChunk;

    private WriterKnowledge(WriterTraits traits) {
        this.traits = traits;
    }

    /** The setting {@code records.transactional} overrides the traits of the writer's type. */
    static WriterKnowledge of(WriterTraits traits, RecordRule settings) {
        Boolean declared = settings.givenTransactional();
        if (declared == null) {
            return new WriterKnowledge(traits);
        }
        return new WriterKnowledge(new WriterTraits(
                traits.isByPlace(),
                traits.writesBesideSql() || !declared,
                declared ? Rollback.DECLARED : Rollback.NEVER));
    }

    WriterTraits traits() {
        return traits;
    }

    void sawWrite() {
        writesBySql = true;
    }

    /** One of its writes became permanent before the step's commit. */
    void sawEarlyCommit() {
        hasCommittedEarly = true;
    }

    /** One of its writes did not end with the transaction of its chunk. */
    void sawWriteOutsideChunk() {
        hasWrittenOutsideChunk = true;
    }

    /** Whether all its writes so far were watched, and committed or rolled back with their chunk. */
    boolean writesOnlyInChunk() {
        return noStatementMeansNoWrite() && !cannotBeRolledBack() && !hasWrittenOutsideChunk;
    }

    void sawUnwrap() {
        hasUnwrapped = true;
    }

    boolean hasUnwrapped() {
        return hasUnwrapped;
    }

    boolean writesBySql() {
        return writesBySql;
    }

    boolean showsAllItsWrites() {
        return !hasUnwrapped && !traits.writesBesideSql();
    }

    /** Whether the writer can be assumed to have written nothing when it ran no statement. */
    boolean noStatementMeansNoWrite() {
        return writesBySql && showsAllItsWrites();
    }

    /**
     * Whether a write may become permanent before the step's commit. The records must then be journaled before the
     * writer runs.
     */
    boolean mayCommitEarly() {
        boolean waitsForCommit = traits.rollback() == Rollback.DECLARED
                || traits.rollback() == Rollback.CERTAIN
                || noStatementMeansNoWrite();
        return hasCommittedEarly || !waitsForCommit;
    }

    boolean cannotBeRolledBack() {
        return traits.rollback() == Rollback.NEVER || hasCommittedEarly;
    }

    /** The warning for a failed transaction that leaves records in doubt. */
    String whyInDoubt(boolean sawWrites) {
        String doubt = " The target may hold some of those records, and a retry or a restart may write them twice.";
        if (cannotBeRolledBack()) {
            return "A transaction failed, and the step cannot roll back all that was written in it." + doubt;
        }
        if (sawWrites) {
            return "A transaction failed, and the database did not say what became of its writes." + doubt;
        }
        return "A transaction failed, and the log could not see what was written in it, because "
                + (hasUnwrapped
                        ? "the writer uses the driver's own connection."
                        : "no statement went through a watched DataSource.")
                + doubt + " If the writes roll back with the step, set records.transactional=true.";
    }
}
