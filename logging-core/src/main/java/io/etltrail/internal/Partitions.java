package io.etltrail.internal;

/** Spring Batch names a partition after its worker step, as in "worker:partition3". */
public final class Partitions {

    private Partitions() {}

    /** Any other step's name comes back as it is. */
    public static String workerOf(String step) {
        int colon = step.indexOf(':');
        return colon > 0 ? step.substring(0, colon) : step;
    }
}
