package io.etltrail;

import java.sql.Connection;

/** One execution of a job: a row of {@code ProcessLogMaster}. Its counts are the sum of its steps' counts. */
public interface Run extends Scope {

    /**
     * The run's {@code process_log_master_id}, for a stored procedure that logs details under it. Unlike logging, this
     * waits for the database.
     *
     * @param procedureConnection the connection on which the procedure will be called; it is left open
     * @throws EtlTrailException if the store cannot be reached, or is not in that connection's database
     */
    int masterId(Connection procedureConnection);
}
