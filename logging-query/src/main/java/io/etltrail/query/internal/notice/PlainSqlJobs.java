package io.etltrail.query.internal.notice;

import io.etltrail.query.internal.store.RunQueries;
import java.util.HashSet;
import java.util.Set;

/**
 * Caches the names of the jobs that plain SQL has logged, so that only the first poll scans all of ProcessLogMaster.
 */
final class PlainSqlJobs {
    private final Set<String> jobs = new HashSet<>();
    private long readUpTo = Integer.MIN_VALUE;

    /**
     * Reads the new jobs, and passes all known ones to the queries. It rereads some earlier ids, because an id is
     * assigned before its row is committed.
     */
    void refresh(RunQueries runs) {
        long highest =
                runs.masterIdsAbove(Long.MIN_VALUE, 1).stream().findFirst().orElse(0);
        jobs.addAll(runs.jobsOfPlainSqlAbove(Math.min(readUpTo, highest) - RunSearch.PLAIN_SQL_LOOK_BACK));
        readUpTo = highest;
        runs.assumeJobsOfPlainSql(jobs);
    }
}
