-- The zone that a job last named for a watermark of local times.
ALTER TABLE ${s}etl_watermark ADD mark_zone varchar(100)
GO
-- Where the window moves its watermark, which can be before the window's end. Null in rows of schema 1.
ALTER TABLE ${s}etl_watermark_history ADD next_mark varchar(50)
GO
-- Whether the watermark was ahead of its source when the window was fixed.
ALTER TABLE ${s}etl_watermark_history ADD mark_ahead smallint NOT NULL DEFAULT 0
GO
-- Finds the steps whose end has not arrived.
CREATE INDEX etl_step_log_by_end ON ${s}etl_step_log (ended_at, master_id)
GO
-- Finds a job's open runs, and those that ended last.
CREATE INDEX etl_run_log_by_status ON ${s}etl_run_log (job_name, status, ended_at)
GO
-- The time of the last heartbeat, which counts as the end of a dead run.
ALTER TABLE ${s}etl_cursor ADD heard_at ${time}
GO
-- When the journal's lock was found free, which proves the death of its process.
ALTER TABLE ${s}etl_cursor ADD dead_at ${time}
GO
${heartbeatIndex}
GO
-- A step's last chunk, if its process died during the commit and a later start can find out the result.
CREATE TABLE ${s}etl_chunk_in_doubt (
    detail_id int NOT NULL PRIMARY KEY,
    chunk ${bytes} NOT NULL
)${options}
GO
-- When an operator abandoned the run, which permits a restart. It is null for runs abandoned in schema 1, where
-- abandoning did not have that meaning.
ALTER TABLE ${s}etl_run_log ADD abandoned_at ${time}
GO
ALTER TABLE ${s}etl_run_log ADD exit_code ${chars:400}
GO
ALTER TABLE ${s}etl_run_log ADD exit_description ${text}
GO
ALTER TABLE ${s}etl_step_log ADD exit_code ${chars:400}
GO
ALTER TABLE ${s}etl_step_log ADD exit_description ${text}
GO
ALTER TABLE ${s}etl_step_log ADD read_ms bigint
GO
ALTER TABLE ${s}etl_step_log ADD process_ms bigint
GO
ALTER TABLE ${s}etl_step_log ADD write_ms bigint
GO
ALTER TABLE ${s}etl_step_log ADD commit_ms bigint
GO
-- The name of the worker step, if the step is one of its partitions.
ALTER TABLE ${s}etl_step_log ADD partition_of ${exact:400}
GO
-- Schema 1 shows a partition only by its name. Spring Batch calls it "worker:partition3", inside its manager step.
UPDATE ${s}etl_step_log SET partition_of = ${beforeColon:step_name}
WHERE parent_step_id IS NOT NULL AND step_name LIKE '%:%' AND step_name NOT LIKE ':%'
    AND master_id IN (SELECT r.master_id FROM ${s}etl_run_log r WHERE r.attributes LIKE '%"batch.job_execution_id"%')
    AND NOT EXISTS (SELECT 1 FROM ${s}etl_schema z WHERE z.schema_version >= 2)
GO
-- The usual kind of the step's records. Null stands for the step's name, or that of its worker step.
ALTER TABLE ${s}etl_step_log ADD record_kind ${exact:400}
GO
ALTER TABLE ${s}etl_step_log ADD kind_declared smallint NOT NULL DEFAULT 0
GO
-- The kinds that the step has logged besides its usual one, each on its own line.
ALTER TABLE ${s}etl_step_log ADD other_kinds ${text}
GO
-- The record table may be very large. Columns that allow null and have no default are added without rewriting it.
ALTER TABLE ${s}etl_record_log ADD source_ref bigint
GO
ALTER TABLE ${s}etl_record_log ADD source_line bigint
GO
-- Null for a record of its step's usual kind.
ALTER TABLE ${s}etl_record_log ADD record_kind ${exact:400}
GO
-- A row for each step and input. source_ref is a hash of the name, by which records refer to it.
CREATE TABLE ${s}etl_source_log (
    detail_id int NOT NULL,
    source_ref bigint NOT NULL,
    source_name ${text} NOT NULL,
    size_bytes bigint,
    sha256 varchar(64),
    rows_read bigint,
    PRIMARY KEY (detail_id, source_ref)
)${clustered}
GO
-- The input of a failed record, unmasked, in UTF-8. The form is LINE or JSON, or NONE with the reason as its content.
CREATE TABLE ${s}etl_kept_input (
    detail_id int NOT NULL,
    record_position bigint NOT NULL,
    form varchar(10) NOT NULL,
    type_name ${text},
    form_ref bigint,
    content ${bytes} NOT NULL,
    PRIMARY KEY (detail_id, record_position)
)${clustered}
GO
-- The header, encoding and so on of the files that kept lines came from, as JSON in UTF-8. form_ref is a hash of it.
CREATE TABLE ${s}etl_file_form (
    detail_id int NOT NULL,
    form_ref bigint NOT NULL,
    description ${bytes} NOT NULL,
    PRIMARY KEY (detail_id, form_ref)
)${clustered}
GO
-- A row for each step and table. table_ref is a hash of the two names, which are too long for a key.
CREATE TABLE ${s}etl_table_log (
    detail_id int NOT NULL,
    table_ref bigint NOT NULL,
    database_name ${exact:400} NOT NULL,
    table_name ${exact:400} NOT NULL,
    rows_inserted bigint,
    rows_updated bigint,
    rows_deleted bigint,
    rows_written bigint,
    was_read smallint NOT NULL,
    statements bigint NOT NULL,
    elapsed_ms bigint NOT NULL,
    PRIMARY KEY (detail_id, table_ref)
)${clustered}
GO
-- One row for each erasure. Nothing in it reveals the erased value. attribute_name is null for an erasure by key.
CREATE TABLE ${s}etl_erasure (
    erasure_id ${bigIdentity},
    erased_at ${time} NOT NULL,
    operator ${chars:400},
    computer ${chars:400},
    record_kinds ${text},
    attribute_name ${chars:400},
    records bigint NOT NULL,
    kept_inputs bigint NOT NULL,
    texts bigint NOT NULL,
    journal_segments int NOT NULL
)${options}
GO
${dropView:etl_runs}
GO
-- A run's log is also incomplete while the store waits for the journal of its process or of one of its workers.
${replaceView:etl_runs} AS
SELECT
    COALESCE(r.run_id, ${runIdOf:m.process_log_master_id}) AS run_id,
    m.process_log_master_id AS master_id,
    COALESCE(r.job_name, ${asName:m.process_master_name}) AS job_name,
    r.parent_run_id,
    r.restart_of,
    CASE WHEN r.master_id IS NULL THEN 1
        WHEN r.has_gap <> 0 OR r.has_refused <> 0 OR r.journal_id IS NULL THEN 0
        WHEN ${awaitsJournal:r} THEN 0
        WHEN EXISTS (SELECT 1 FROM ${s}etl_step_log t
            LEFT JOIN ${heartbeatOf:t}
            WHERE t.master_id = r.master_id AND ${awaitsJournal:t}) THEN 0
        ELSE 1 END AS log_complete,
    CASE WHEN r.master_id IS NULL THEN ${classicStatus:m} ELSE ${liveStatus:r} END AS status,
    COALESCE(r.started_at, ${toUtc:m.datetime_start}) AS started_at,
    COALESCE(r.ended_at, ${toUtc:m.datetime_end}) AS ended_at,
    COALESCE(r.elapsed_ms, m.elapsed_ms) AS elapsed_ms,
    r.rows_read,
    COALESCE(r.rows_written, ${classicWritten:m}) AS rows_written,
    COALESCE(r.rows_inserted, m.rows_inserted) AS rows_inserted,
    COALESCE(r.rows_updated, m.rows_updated) AS rows_updated,
    COALESCE(r.rows_deleted, m.rows_deleted) AS rows_deleted,
    r.rows_filtered,
    r.rows_rejected,
    r.rows_rolled_back,
    r.rows_lost,
    r.rows_in_doubt,
    COALESCE(r.error_message, ${asText:m.error_description}) AS error_message,
    r.computer,
    r.operator,
    r.parameters,
    r.attributes,
    CASE WHEN r.records_purge > 0 OR r.rejects_purge > 0 THEN 1 ELSE 0 END AS records_purged,
    r.exit_code,
    r.exit_description
FROM ${s}ProcessLogMaster m
LEFT JOIN ${s}etl_run_log r ON r.master_id = m.process_log_master_id
LEFT JOIN ${heartbeatOf:r}
${joinZone}
GO
${dropView:etl_steps}
GO
${replaceView:etl_steps} AS
SELECT
    COALESCE(t.step_id, ${stepIdOf:d.process_log_detail_id}) AS step_id,
    COALESCE(r.run_id, ${runIdOf:d.process_log_master_id}) AS run_id,
    d.process_log_master_id AS master_id,
    d.process_log_detail_id AS detail_id,
    t.parent_step_id,
    COALESCE(t.step_name, ${asName:d.process_detail_name}) AS step_name,
    CASE WHEN t.detail_id IS NULL THEN ${classicStatus:d} ELSE ${liveStatus:t} END AS status,
    COALESCE(t.started_at, ${toUtc:d.datetime_start}) AS started_at,
    COALESCE(t.ended_at, ${toUtc:d.datetime_end}) AS ended_at,
    COALESCE(t.elapsed_ms, d.elapsed_ms) AS elapsed_ms,
    t.rows_read,
    COALESCE(t.rows_written, ${classicWritten:d}) AS rows_written,
    COALESCE(t.rows_inserted, d.rows_inserted) AS rows_inserted,
    COALESCE(t.rows_updated, d.rows_updated) AS rows_updated,
    COALESCE(t.rows_deleted, d.rows_deleted) AS rows_deleted,
    t.rows_filtered,
    t.rows_rejected,
    t.rows_rolled_back,
    t.rows_lost,
    t.rows_in_doubt,
    t.read_skips,
    t.process_skips,
    t.write_skips,
    t.commits,
    t.rollbacks,
    COALESCE(t.error_message, ${asText:d.error_description}) AS error_message,
    t.exit_code,
    t.exit_description,
    t.read_ms,
    t.process_ms,
    t.write_ms,
    t.commit_ms,
    t.partition_of
FROM ${s}ProcessLogDetail d
LEFT JOIN ${s}etl_step_log t ON t.detail_id = d.process_log_detail_id
LEFT JOIN ${s}etl_run_log r ON r.master_id = d.process_log_master_id
LEFT JOIN ${heartbeatOf:t}
${joinZone}
GO
-- A generation is one section of the key index. Only one is filled at a time, so a load never touches the rest. The one
-- with the highest turn is being filled, and one with turn 0 is free. Generation 0 is for failures.
CREATE TABLE ${s}etl_generation (
    generation int NOT NULL PRIMARY KEY,
    turn bigint NOT NULL
)${options}
GO
INSERT INTO ${s}etl_generation (generation, turn)
SELECT n.generation, n.generation FROM (SELECT 0 AS generation UNION ALL SELECT 1) n
WHERE NOT EXISTS (SELECT 1 FROM ${s}etl_generation g)
GO
-- How many successes a step has put into a generation.
CREATE TABLE ${s}etl_step_generation (
    detail_id int NOT NULL,
    generation int NOT NULL,
    successes bigint NOT NULL,
    PRIMARY KEY (detail_id, generation)
)${clustered}
GO
CREATE INDEX etl_step_generation_by_generation ON ${s}etl_step_generation (generation)
GO
${makeSuccessTable}
GO
${indexSuccessTable}
GO
${dropView:etl_records}
GO
${replaceView:etl_records} AS
${allRecords}
GO
CREATE VIEW ${s}etl_tables AS
SELECT
    r.run_id,
    t.step_id,
    t.master_id,
    x.detail_id,
    r.job_name,
    t.step_name,
    x.database_name,
    x.table_name,
    x.rows_inserted,
    x.rows_updated,
    x.rows_deleted,
    x.rows_written,
    x.was_read,
    x.statements,
    x.elapsed_ms
FROM ${s}etl_table_log x
JOIN ${s}etl_step_log t ON t.detail_id = x.detail_id
JOIN ${s}etl_run_log r ON r.master_id = t.master_id
GO
CREATE VIEW ${s}etl_sources AS
SELECT
    r.run_id,
    t.step_id,
    t.master_id,
    x.detail_id,
    r.job_name,
    t.step_name,
    x.source_name AS source,
    x.size_bytes,
    x.sha256 AS checksum,
    x.rows_read
FROM ${s}etl_source_log x
JOIN ${s}etl_step_log t ON t.detail_id = x.detail_id
JOIN ${s}etl_run_log r ON r.master_id = t.master_id
GO
-- The resolutions of failures that cannot be derived from later rows: by hand, by a repair, or by a success that has no row.
CREATE TABLE ${s}etl_resolution (
    detail_id int NOT NULL,
    record_position bigint NOT NULL,
    resolution ${code} NOT NULL,
    resolved_at ${time} NOT NULL,
    by_run_id ${id},
    by_master_id int,
    operator ${chars:400},
    note ${text},
    PRIMARY KEY (detail_id, record_position)
)${clustered}
GO
-- One row for each claim of a failure by a repair step. repair_position is set if the attempt failed, unless it was
-- only rolled back or had no input.
CREATE TABLE ${s}etl_claim (
    detail_id int NOT NULL,
    record_position bigint NOT NULL,
    attempt int NOT NULL,
    repair_detail_id int NOT NULL,
    repair_position bigint,
    outcome ${code},
    PRIMARY KEY (detail_id, record_position, attempt)
)${clustered}
GO
CREATE INDEX etl_claim_by_repair ON ${s}etl_claim (repair_detail_id)
GO
-- The keys of the failures that have no row in etl_resolution. In failures-only mode, successes are looked up here.
CREATE TABLE ${s}etl_failed_key (
    detail_id int NOT NULL,
    record_position bigint NOT NULL,
    record_key ${exact:400} NOT NULL,
    ended_at ${time} NOT NULL,
    PRIMARY KEY (detail_id, record_position)
)${clustered}
GO
CREATE INDEX etl_failed_key_by_key ON ${s}etl_failed_key (record_key)
GO
-- Only the newest failures are copied, because the upgrade keeps its locks and must end within the connection's
-- timeout.
INSERT INTO ${s}etl_failed_key (detail_id, record_position, record_key, ended_at)
SELECT * FROM (SELECT x.detail_id, x.record_position, x.record_key, x.ended_at
FROM ${s}etl_step_log t ${thenJoin} ${s}etl_record_log x ON x.detail_id = t.detail_id AND x.slot < 0
WHERE ${hasFailures} AND x.record_key IS NOT NULL AND x.outcome IN ('REJECTED', 'ROLLED_BACK', 'LOST', 'IN_DOUBT')
    AND NOT EXISTS (SELECT 1 FROM ${s}etl_failed_key k)
    AND NOT EXISTS (SELECT 1 FROM ${s}etl_schema z WHERE z.schema_version >= 2)
ORDER BY t.detail_id DESC ${first:200000}) newest
GO
-- One row for each pair of a repair step and a step whose failures it has claimed.
CREATE VIEW ${s}etl_repairs AS
SELECT
    r.run_id,
    t.step_id,
    t.master_id,
    fr.run_id AS repaired_run_id,
    f.step_id AS repaired_step_id,
    f.master_id AS repaired_master_id,
    COUNT(*) AS rows_claimed,
    COUNT(v.detail_id) AS rows_repaired
FROM ${s}etl_claim c
JOIN ${s}etl_step_log t ON t.detail_id = c.repair_detail_id
JOIN ${s}etl_run_log r ON r.master_id = t.master_id
JOIN ${s}etl_step_log f ON f.detail_id = c.detail_id
JOIN ${s}etl_run_log fr ON fr.master_id = f.master_id
LEFT JOIN ${s}etl_resolution v ON v.detail_id = c.detail_id AND v.record_position = c.record_position
    AND v.by_master_id = t.master_id AND v.resolution = 'REPAIRED'
GROUP BY r.run_id, t.step_id, t.master_id, fr.run_id, f.step_id, f.master_id
GO
-- Finds the runs that have loaded a file before.
CREATE INDEX etl_source_log_by_checksum ON ${s}etl_source_log (sha256, detail_id)
GO
-- A row for each step, total and outcome. The amount is text, the one form that every database keeps exactly.
CREATE TABLE ${s}etl_total_log (
    detail_id int NOT NULL,
    total_name ${exact:400} NOT NULL,
    outcome ${code} NOT NULL,
    amount_text varchar(80),
    amount_micros bigint,
    records_summed bigint NOT NULL,
    records_left_out bigint NOT NULL,
    PRIMARY KEY (detail_id, total_name, outcome)
)${clustered}
GO
CREATE VIEW ${s}etl_totals AS
SELECT
    r.run_id,
    t.step_id,
    t.master_id,
    x.detail_id,
    r.job_name,
    t.step_name,
    x.total_name,
    x.outcome,
    ${asDecimal:x.amount_text} AS amount,
    x.amount_text,
    x.amount_micros,
    x.records_summed,
    x.records_left_out
FROM ${s}etl_total_log x
JOIN ${s}etl_step_log t ON t.detail_id = x.detail_id
JOIN ${s}etl_run_log r ON r.master_id = t.master_id
GO
-- A row for each breach. scope_id is the id of the step that was judged, or else of the run.
CREATE TABLE ${s}etl_breach_log (
    run_id ${id} NOT NULL,
    scope_id ${id} NOT NULL,
    breach_number int NOT NULL,
    step_name ${exact:400},
    expectation ${exact:400} NOT NULL,
    expected ${text} NOT NULL,
    actual ${text} NOT NULL,
    PRIMARY KEY (run_id, scope_id, breach_number)
)${options}
GO
CREATE VIEW ${s}etl_breaches AS
SELECT
    r.run_id,
    NULLIF(x.scope_id, x.run_id) AS step_id,
    r.master_id,
    r.job_name,
    x.step_name,
    x.expectation,
    x.expected,
    x.actual
FROM ${s}etl_breach_log x
JOIN ${s}etl_run_log r ON r.run_id = x.run_id
GO
-- When each job is expected to succeed, according to the application that declared it last.
CREATE TABLE ${s}etl_declared_job (
    job_name ${exact:400} NOT NULL PRIMARY KEY,
    declared_by ${exact:400} NOT NULL,
    declared_at ${time} NOT NULL,
    interval_ms bigint,
    due_cron ${chars:400},
    due_zone varchar(100),
    due_since ${time} NOT NULL
)${options}
GO
-- Who gets notices, and since when. The id is a hash, since a webhook's URL is a secret.
CREATE TABLE ${s}etl_receiver (
    receiver_id ${id} NOT NULL PRIMARY KEY,
    watching_since ${time} NOT NULL,
    dashboard_url ${text},
    dashboard_chosen smallint NOT NULL DEFAULT 0
)${options}
GO
-- One row for each notice and receiver. next_try_at is the end of a sender's lease or of the pause before a retry. It
-- is null once the notice is sent or given up.
CREATE TABLE ${s}etl_notice (
    notice_number ${bigIdentity},
    receiver_id ${id} NOT NULL,
    notice_id ${id} NOT NULL,
    kind varchar(24) NOT NULL,
    job_name ${exact:400} NOT NULL,
    run_id ${id},
    is_open smallint NOT NULL,
    cause ${text},
    body ${text},
    found_at ${time} NOT NULL,
    attempts int NOT NULL DEFAULT 0,
    next_try_at ${time},
    told_at ${time},
    UNIQUE (receiver_id, notice_id)
)${options}
GO
CREATE INDEX etl_notice_by_open ON ${s}etl_notice (receiver_id, is_open)
GO
CREATE INDEX etl_notice_by_try ON ${s}etl_notice (receiver_id, next_try_at)
GO
-- Finds the open runs and the latest failures of all jobs.
CREATE INDEX etl_run_log_by_end ON ${s}etl_run_log (status, ended_at)
GO
-- This index and the next list the runs of one status by their start, for all jobs and for one job.
CREATE INDEX etl_run_log_by_status_start ON ${s}etl_run_log (status, started_at, master_id)
GO
-- The status comes first. With the job first, SQLite would also use this index for all runs of a job, and then sort
-- them.
CREATE INDEX etl_run_log_by_status_job_start ON ${s}etl_run_log (status, job_name, started_at, master_id)
GO
-- Finds the few runs that have lost a part of their log.
CREATE INDEX etl_run_log_by_gap ON ${s}etl_run_log (has_gap, has_refused, journal_id)
GO
-- Finds the latest run whose records have been purged.
CREATE INDEX etl_run_log_by_purge ON ${s}etl_run_log (records_purge, rejects_purge, ended_at)
GO
