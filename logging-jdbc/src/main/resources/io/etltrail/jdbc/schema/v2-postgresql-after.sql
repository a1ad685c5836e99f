-- Rows are stored in order of arrival, so a BRIN index finds the rows of a step and costs writes almost nothing.
CREATE INDEX etl_success_log_by_step ON ${s}etl_success_log USING brin (detail_id) WITH (pages_per_range = 32)
GO
${addPartition:0}
GO
