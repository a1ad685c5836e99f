-- The classic tables. If they exist, they are adopted as they are.
${createIfMissing:ProcessLogMaster} (
    process_log_master_id ${identity},
    process_master_name varchar(100) NOT NULL,
    datetime_start ${classicTime} DEFAULT ${defaultNow},
    datetime_end ${classicTime},
    elapsed_ms int,
    rows_updated int,
    rows_inserted int,
    rows_deleted int,
    complete ${tiny} DEFAULT 0,
    success ${tiny},
    error_description ${classicText}
)${classicOptions}
GO
-- The unique key is there for its index, which an adopted table must not be given.
${createIfMissing:ProcessLogDetail} (
    process_log_detail_id ${identity},
    process_log_master_id int NOT NULL,
    process_detail_name varchar(100) NOT NULL,
    datetime_start ${classicTime},
    datetime_end ${classicTime},
    elapsed_ms int,
    rows_updated int,
    rows_inserted int,
    rows_deleted int,
    complete ${tiny},
    success ${tiny},
    error_description ${classicText},
    UNIQUE (process_log_master_id, process_log_detail_id)
)${classicOptions}
GO
CREATE TABLE ${s}etl_schema (
    schema_version int NOT NULL PRIMARY KEY,
    server_zone varchar(100)
)${options}
GO
-- How far each journal has been stored, and until when its process counts as alive.
CREATE TABLE ${s}etl_cursor (
    journal_id ${id} NOT NULL,
    log_name ${chars:64} NOT NULL,
    reached bigint NOT NULL,
    alive_until ${time},
    PRIMARY KEY (journal_id, log_name)
)${options}
GO
-- The companion of ProcessLogMaster. All times in the etl_ tables are UTC.
CREATE TABLE ${s}etl_run_log (
    master_id int NOT NULL PRIMARY KEY,
    run_id ${id} NOT NULL UNIQUE,
    journal_id ${id},
    job_name ${exact:400} NOT NULL,
    parent_run_id ${id},
    restart_of ${id},
    status varchar(24) NOT NULL,
    started_at ${time} NOT NULL,
    ended_at ${time},
    elapsed_ms bigint,
    rows_read bigint,
    rows_written bigint,
    rows_inserted bigint,
    rows_updated bigint,
    rows_deleted bigint,
    rows_filtered bigint,
    rows_rejected bigint,
    rows_rolled_back bigint,
    rows_lost bigint,
    rows_in_doubt bigint,
    error_message ${text},
    computer ${chars:400},
    operator ${chars:400},
    parameters ${text},
    attributes ${text},
    details_after int NOT NULL,
    has_gap smallint NOT NULL DEFAULT 0,
    has_refused smallint NOT NULL DEFAULT 0,
    records_purge smallint NOT NULL DEFAULT 0,
    rejects_purge smallint NOT NULL DEFAULT 0
)${options}
GO
CREATE INDEX etl_run_log_by_job ON ${s}etl_run_log (job_name, started_at)
GO
CREATE INDEX etl_run_log_by_start ON ${s}etl_run_log (started_at)
GO
CREATE INDEX etl_run_log_by_parent ON ${s}etl_run_log (parent_run_id)
GO
CREATE INDEX etl_run_log_by_restart ON ${s}etl_run_log (restart_of)
GO
-- The companion of ProcessLogDetail.
CREATE TABLE ${s}etl_step_log (
    detail_id int NOT NULL PRIMARY KEY,
    master_id int NOT NULL,
    step_id ${id} NOT NULL UNIQUE,
    journal_id ${id} NOT NULL,
    parent_step_id ${id},
    step_name ${exact:400} NOT NULL,
    status varchar(24) NOT NULL,
    started_at ${time} NOT NULL,
    ended_at ${time},
    elapsed_ms bigint,
    rows_read bigint,
    rows_written bigint,
    rows_inserted bigint,
    rows_updated bigint,
    rows_deleted bigint,
    rows_filtered bigint,
    rows_rejected bigint,
    rows_rolled_back bigint,
    rows_lost bigint,
    rows_in_doubt bigint,
    read_skips bigint,
    process_skips bigint,
    write_skips bigint,
    commits bigint,
    rollbacks bigint,
    error_message ${text},
    last_slot bigint NOT NULL DEFAULT 0
)${options}
GO
CREATE INDEX etl_step_log_by_master ON ${s}etl_step_log (master_id)
GO
-- One narrow row for each record. A failure's slot is its position minus 10^15; the others are numbered from 1 as they are stored.
CREATE TABLE ${s}etl_record_log (
    detail_id int NOT NULL,
    slot bigint NOT NULL,
    outcome ${code} NOT NULL,
    record_position bigint NOT NULL,
    record_key ${exact:400},
    started_at ${time} NOT NULL,
    ended_at ${time} NOT NULL,
    phase ${code},
    error_code ${chars:100},
    error_message ${text},
    attributes ${text},
    PRIMARY KEY (detail_id, slot)
)${clustered}
GO
CREATE INDEX etl_record_log_by_key ON ${s}etl_record_log (record_key, detail_id)
GO
${failureIndex}
GO
CREATE TABLE ${s}etl_event_log (
    event_id ${bigIdentity},
    master_id int NOT NULL,
    step_id ${id},
    event ${chars:100} NOT NULL,
    computer ${chars:400},
    operator ${chars:400},
    source_name ${chars:400},
    source_id ${id},
    execution_id ${id},
    message ${text},
    data_bytes ${bytes},
    data_code int NOT NULL,
    started_at ${time} NOT NULL,
    ended_at ${time} NOT NULL
)${options}
GO
CREATE INDEX etl_event_log_by_master ON ${s}etl_event_log (master_id, event_id)
GO
-- The rows that this database has refused, each as the journal had it, until 'etltrail replay' gets them through.
CREATE TABLE ${s}etl_refused (
    refused_id ${bigIdentity},
    log_name ${chars:64} NOT NULL,
    log_settings ${text},
    journal_id ${id} NOT NULL,
    run_id ${id},
    record_key ${exact:400},
    error_message ${text} NOT NULL,
    entry ${bytes} NOT NULL,
    refused_at ${time} NOT NULL
)${options}
GO
CREATE INDEX etl_refused_by_run ON ${s}etl_refused (run_id)
GO
-- The first value and the overlap are as a job last stated them, and null until one has.
CREATE TABLE ${s}etl_watermark (
    watermark_name ${exact:200} NOT NULL PRIMARY KEY,
    value_kind varchar(20) NOT NULL,
    mark_value varchar(50) NOT NULL,
    mark_first varchar(50),
    mark_overlap varchar(50),
    mark_version bigint NOT NULL,
    changed_at ${time} NOT NULL
)${options}
GO
CREATE TABLE ${s}etl_watermark_history (
    history_id ${bigIdentity},
    watermark_name ${exact:200} NOT NULL,
    run_id ${id},
    mark_version bigint NOT NULL,
    window_from varchar(50) NOT NULL,
    window_to varchar(50) NOT NULL,
    passes_rejects smallint NOT NULL,
    result varchar(10) NOT NULL,
    note ${chars:400},
    changed_at ${time} NOT NULL
)${options}
GO
CREATE INDEX etl_watermark_history_by_run ON ${s}etl_watermark_history (run_id)
GO
CREATE INDEX etl_watermark_history_by_name ON ${s}etl_watermark_history (watermark_name, history_id)
GO
-- The views start from the classic tables, so that old rows and runs of plain SQL show too.
CREATE VIEW ${s}etl_runs AS
SELECT
    COALESCE(r.run_id, ${runIdOf:m.process_log_master_id}) AS run_id,
    m.process_log_master_id AS master_id,
    COALESCE(r.job_name, ${asName:m.process_master_name}) AS job_name,
    r.parent_run_id,
    r.restart_of,
    CASE WHEN r.master_id IS NULL OR (r.has_gap = 0 AND r.has_refused = 0 AND r.journal_id IS NOT NULL)
        THEN 1 ELSE 0 END AS log_complete,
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
    CASE WHEN r.records_purge > 0 OR r.rejects_purge > 0 THEN 1 ELSE 0 END AS records_purged
FROM ${s}ProcessLogMaster m
LEFT JOIN ${s}etl_run_log r ON r.master_id = m.process_log_master_id
LEFT JOIN ${s}etl_cursor c ON c.journal_id = r.journal_id AND c.log_name = 'store'
${joinZone}
GO
CREATE VIEW ${s}etl_steps AS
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
    COALESCE(t.error_message, ${asText:d.error_description}) AS error_message
FROM ${s}ProcessLogDetail d
LEFT JOIN ${s}etl_step_log t ON t.detail_id = d.process_log_detail_id
LEFT JOIN ${s}etl_run_log r ON r.master_id = d.process_log_master_id
LEFT JOIN ${s}etl_cursor c ON c.journal_id = t.journal_id AND c.log_name = 'store'
${joinZone}
GO
CREATE VIEW ${s}etl_records AS
SELECT
    r.run_id,
    t.step_id,
    t.master_id,
    x.detail_id,
    x.slot,
    r.job_name,
    t.step_name,
    x.record_key,
    x.record_position,
    x.outcome,
    x.phase,
    x.error_code,
    x.error_message,
    x.attributes,
    x.started_at,
    x.ended_at
FROM ${s}etl_record_log x
JOIN ${s}etl_step_log t ON t.detail_id = x.detail_id
JOIN ${s}etl_run_log r ON r.master_id = t.master_id
GO
CREATE VIEW ${s}etl_events AS
SELECT
    e.event_id,
    r.run_id,
    e.step_id,
    e.master_id,
    e.event,
    e.computer,
    e.operator,
    e.source_name,
    e.source_id,
    e.execution_id,
    e.message,
    e.data_bytes,
    e.data_code,
    e.started_at,
    e.ended_at
FROM ${s}etl_event_log e
JOIN ${s}etl_run_log r ON r.master_id = e.master_id
GO
