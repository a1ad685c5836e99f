-- Rows lie in the order of their arrival, so this finds a step's at next to no cost for a write.
CREATE INDEX etl_success_log_by_step ON ${s}etl_success_log USING brin (detail_id) WITH (pages_per_range = 32)
GO
${addPartition:0}
GO
