-- A procedure that fails undoes its work and logs the error.
CREATE OR REPLACE PROCEDURE sample_merge_clients(master_id int) LANGUAGE plpgsql AS $$
DECLARE detail_id int; inserts bigint; updates bigint;
BEGIN
    CALL etl_start_detail(master_id, 'merge_clients', detail_id);
    BEGIN
        UPDATE sample_client SET name = s.name
        FROM sample_client_stage s WHERE s.code = sample_client.code AND s.name <> sample_client.name;
        GET DIAGNOSTICS updates = ROW_COUNT;
        INSERT INTO sample_client (code, name)
        SELECT code, name FROM sample_client_stage WHERE code NOT IN (SELECT code FROM sample_client);
        GET DIAGNOSTICS inserts = ROW_COUNT;
        CALL etl_end_detail(detail_id, inserts, updates, 0);
    EXCEPTION WHEN OTHERS THEN
        CALL etl_end_detail(detail_id, NULL, NULL, NULL, SQLERRM);
    END;
END
$$
GO
CREATE OR REPLACE PROCEDURE sample_remove_clients(master_id int) LANGUAGE plpgsql AS $$
DECLARE detail_id int; deletes bigint;
BEGIN
    CALL etl_start_detail(master_id, 'remove_clients', detail_id);
    BEGIN
        DELETE FROM sample_client WHERE code NOT IN (SELECT code FROM sample_client_stage);
        GET DIAGNOSTICS deletes = ROW_COUNT;
        CALL etl_end_detail(detail_id, 0, 0, deletes);
    EXCEPTION WHEN OTHERS THEN
        CALL etl_end_detail(detail_id, NULL, NULL, NULL, SQLERRM);
    END;
END
$$
