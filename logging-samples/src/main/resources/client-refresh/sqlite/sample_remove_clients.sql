-- SQLite has no procedures. This logs the detail row by hand, as a classic procedure does.
INSERT INTO ProcessLogDetail (process_log_master_id, process_detail_name, datetime_start, complete)
VALUES (:master_id, 'remove_clients', datetime('now', 'localtime', 'subsec'), 0)
GO
DELETE FROM sample_client WHERE code NOT IN (SELECT code FROM sample_client_stage)
GO
UPDATE ProcessLogDetail SET rows_deleted = changes(), rows_inserted = 0, rows_updated = 0, complete = 1, success = 1,
    datetime_end = datetime('now', 'localtime', 'subsec'),
    elapsed_ms = round((julianday('now', 'localtime') - julianday(datetime_start)) * 86400000)
WHERE process_log_master_id = :master_id AND process_detail_name = 'remove_clients'
