-- A procedure that fails undoes its work and logs the error.
DROP PROCEDURE IF EXISTS sample_merge_clients
GO
CREATE PROCEDURE sample_merge_clients @master_id int AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @detail_id int, @inserts int, @updates int, @failure varchar(max);
    EXEC etl_start_detail @master_id, 'merge_clients', @detail_id OUTPUT;
    BEGIN TRY
        BEGIN TRANSACTION;
        UPDATE c SET name = s.name
        FROM sample_client c JOIN sample_client_stage s ON s.code = c.code WHERE s.name <> c.name;
        SET @updates = @@ROWCOUNT;
        INSERT INTO sample_client (code, name)
        SELECT code, name FROM sample_client_stage WHERE code NOT IN (SELECT code FROM sample_client);
        SET @inserts = @@ROWCOUNT;
        COMMIT;
        EXEC etl_end_detail @detail_id, @inserts, @updates, 0;
    END TRY
    BEGIN CATCH
        SET @failure = ERROR_MESSAGE();
        IF @@TRANCOUNT > 0 ROLLBACK;
        EXEC etl_end_detail @detail_id, NULL, NULL, NULL, @failure;
    END CATCH
END
GO
DROP PROCEDURE IF EXISTS sample_remove_clients
GO
CREATE PROCEDURE sample_remove_clients @master_id int AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @detail_id int, @deletes int, @failure varchar(max);
    EXEC etl_start_detail @master_id, 'remove_clients', @detail_id OUTPUT;
    BEGIN TRY
        BEGIN TRANSACTION;
        DELETE FROM sample_client WHERE code NOT IN (SELECT code FROM sample_client_stage);
        SET @deletes = @@ROWCOUNT;
        COMMIT;
        EXEC etl_end_detail @detail_id, 0, 0, @deletes;
    END TRY
    BEGIN CATCH
        SET @failure = ERROR_MESSAGE();
        IF @@TRANCOUNT > 0 ROLLBACK;
        EXEC etl_end_detail @detail_id, NULL, NULL, NULL, @failure;
    END CATCH
END
