package io.etltrail.integration;

/**
 * What is known of a step's writer before it has run.
 *
 * @param isByPlace whether each of its JDBC batches has one set of parameters for each item, in the order of the chunk
 * @param writesBesideSql whether it is known to also write somewhere that watched SQL does not show, such as a file
 */
public record WriterTraits(boolean isByPlace, boolean writesBesideSql, Rollback rollback) {
    public static final WriterTraits UNKNOWN = new WriterTraits(false, false, Rollback.UNKNOWN);

    /** Whether a rollback of the step's transaction undoes the writer's work that cannot be watched. */
    public enum Rollback {
        /** The user has declared that it does, which overrides what is observed. */
        DECLARED,
        CERTAIN,
        UNKNOWN,
        /** Some of its work is outside the transaction, even if its statements are rolled back. */
        NEVER
    }
}
