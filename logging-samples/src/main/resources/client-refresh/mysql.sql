-- A procedure that fails undoes its work and logs the error.
DROP PROCEDURE IF EXISTS sample_merge_clients
GO
CREATE PROCEDURE sample_merge_clients(master_id int)
BEGIN
    DECLARE detail_id, inserts, updates int;
    DECLARE failure text;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN
        GET DIAGNOSTICS CONDITION 1 failure = MESSAGE_TEXT;
        ROLLBACK;
        CALL etl_end_detail(detail_id, NULL, NULL, NULL, failure);
    END;
    CALL etl_start_detail(master_id, 'merge_clients', detail_id);
    START TRANSACTION;
    UPDATE sample_client c JOIN sample_client_stage s ON s.code = c.code SET c.name = s.name WHERE s.name <> c.name;
    SET updates = ROW_COUNT();
    INSERT INTO sample_client (code, name)
    SELECT code, name FROM sample_client_stage WHERE code NOT IN (SELECT code FROM sample_client);
    SET inserts = ROW_COUNT();
    COMMIT;
    CALL etl_end_detail(detail_id, inserts, updates, 0, NULL);
END
GO
DROP PROCEDURE IF EXISTS sample_remove_clients
GO
CREATE PROCEDURE sample_remove_clients(master_id int)
BEGIN
    DECLARE detail_id, deletes int;
    DECLARE failure text;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN
        GET DIAGNOSTICS CONDITION 1 failure = MESSAGE_TEXT;
        ROLLBACK;
        CALL etl_end_detail(detail_id, NULL, NULL, NULL, failure);
    END;
    CALL etl_start_detail(master_id, 'remove_clients', detail_id);
    START TRANSACTION;
    DELETE FROM sample_client WHERE code NOT IN (SELECT code FROM sample_client_stage);
    SET deletes = ROW_COUNT();
    COMMIT;
    CALL etl_end_detail(detail_id, 0, 0, deletes, NULL);
END
