-- SQLite has no procedures. This logs the detail row by hand, as a classic procedure does.
INSERT INTO ProcessLogDetail (process_log_master_id, process_detail_name, datetime_start, complete)
VALUES (:master_id, 'merge_clients', datetime('now', 'localtime', 'subsec'), 0)
GO
UPDATE sample_client SET name = s.name
FROM sample_client_stage s WHERE s.code = sample_client.code AND s.name <> sample_client.name
GO
UPDATE ProcessLogDetail SET rows_updated = changes()
WHERE process_log_master_id = :master_id AND process_detail_name = 'merge_clients'
GO
INSERT INTO sample_client (code, name)
SELECT code, name FROM sample_client_stage WHERE code NOT IN (SELECT code FROM sample_client)
GO
UPDATE ProcessLogDetail SET rows_inserted = changes(), rows_deleted = 0, complete = 1, success = 1,
    datetime_end = datetime('now', 'localtime', 'subsec'),
    elapsed_ms = round((julianday('now', 'localtime') - julianday(datetime_start)) * 86400000)
WHERE process_log_master_id = :master_id AND process_detail_name = 'merge_clients'
