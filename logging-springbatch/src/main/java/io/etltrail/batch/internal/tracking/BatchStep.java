package io.etltrail.batch.internal.tracking;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.internal.Partitions;
import java.util.Map;

/** A StepExecution. */
final class BatchStep extends Execution {

    private static final Map<Count, String> SKIPS = Map.of(
            Count.READ_SKIPS, "getReadSkipCount",
            Count.PROCESS_SKIPS, "getProcessSkipCount",
            Count.WRITE_SKIPS, "getWriteSkipCount");

    BatchStep(Object raw) {
        super(raw, "Step");
    }

    BatchJob job() {
        return new BatchJob(Members.get(raw, "getJobExecution"));
    }

    String name() {
        return Members.get(raw, "getStepName").toString();
    }

    String nameWithoutPartition() {
        return Partitions.workerOf(name());
    }

    boolean isPartition() {
        return name().contains(":");
    }

    // Batch notes the kind of a step in its context once it runs.

    boolean isOfType(String simpleName) {
        return String.valueOf(contextValue("batch.stepType")).endsWith("." + simpleName);
    }

    boolean isChunkOriented() {
        return isOfType("ChunkOrientedStep")
                || String.valueOf(contextValue("batch.taskletType")).endsWith("ChunkOrientedTasklet");
    }

    /** Its counts, if any, are sums over other steps. */
    boolean holdsSteps() {
        return isOfType("PartitionStep") || isOfType("FlowStep") || isOfType("JobStep");
    }

    long writeCount() {
        return count("getWriteCount");
    }

    boolean dropsItems() {
        return count("getReadCount") > writeCount() + count("getFilterCount") + skipCount() - count("getReadSkipCount");
    }

    long skipCount() {
        return count("getSkipCount");
    }

    /**
     * Batch's own counts, for a step whose items we could not follow. A tasklet that reports nothing has zeros, which
     * are left unknown.
     *
     * @param withWrites whether to take the writes and transactions too, which we could not follow either
     */
    Counts counts(boolean withWrites) {
        Counts counts = plus(Counts.UNKNOWN, Count.READ, count("getReadCount") + count("getReadSkipCount"));
        counts = plus(plus(counts, Count.FILTERED, count("getFilterCount")), Count.REJECTED, skipCount());
        for (Map.Entry<Count, String> skips : SKIPS.entrySet()) {
            counts = plus(counts, skips.getKey(), count(skips.getValue()));
        }
        if (!withWrites) {
            return counts;
        }
        long rollbacks = count("getRollbackCount");
        counts = counts.plus(Count.COMMITS, count("getCommitCount")).plus(Count.ROLLBACKS, rollbacks);
        // A tasklet's write count keeps what was rolled back.
        return isChunkOriented() || rollbacks == 0 ? plus(counts, Count.WRITTEN, writeCount()) : counts;
    }

    private Counts plus(Counts counts, Count count, long amount) {
        return amount > 0 || isChunkOriented() ? counts.plus(count, amount) : counts;
    }

    private long count(String getter) {
        return Math.max(0, ((Number) Members.get(raw, getter)).longValue());
    }
}
