-- It stays empty, and lets a query on failures skip the table.
CREATE INDEX etl_success_log_failures ON etl_success_log (detail_id)
WHERE ${successOutcome} = 'REJECTED'
    OR ${successOutcome} = 'ROLLED_BACK'
    OR ${successOutcome} = 'LOST'
    OR ${successOutcome} = 'IN_DOUBT'
GO
