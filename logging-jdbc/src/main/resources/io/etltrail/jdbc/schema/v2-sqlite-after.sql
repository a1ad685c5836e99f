-- This index stays empty, and lets a query on failures skip the table. It starts with the generation, because the
-- planner would otherwise prefer the key index.
CREATE INDEX etl_success_log_failures ON etl_success_log (generation, detail_id)
WHERE outcome = 'REJECTED' OR outcome = 'ROLLED_BACK' OR outcome = 'LOST' OR outcome = 'IN_DOUBT'
GO
-- Fixed statistics tell the planner that a key has fewer rows than a step. The first ANALYZE creates their table, and
-- the second loads them.
ANALYZE sqlite_master
GO
INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
    ('etl_success_log', 'etl_success_log', '1000000 1000 1'),
    ('etl_success_log', 'etl_success_log_by_key', '1000000 250000 1'),
    ('etl_success_log', 'etl_success_log_failures', '1 1 1')
GO
ANALYZE sqlite_master
GO
