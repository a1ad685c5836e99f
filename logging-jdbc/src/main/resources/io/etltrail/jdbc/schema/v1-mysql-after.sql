CREATE PROCEDURE ${s}etl_start_master(IN p_name text ${utf8}, OUT p_master_id int)
SQL SECURITY INVOKER
BEGIN
    ${startMaster:p_};
    SET p_master_id = LAST_INSERT_ID();
END
GO
CREATE PROCEDURE ${s}etl_start_detail(IN p_master_id int, IN p_name text ${utf8}, OUT p_detail_id int)
SQL SECURITY INVOKER
BEGIN
    ${startDetail:p_};
    SET p_detail_id = LAST_INSERT_ID();
END
GO
CREATE PROCEDURE ${s}etl_end_detail(
    IN p_detail_id int, IN p_inserted bigint, IN p_updated bigint, IN p_deleted bigint, IN p_error text ${utf8})
SQL SECURITY INVOKER
BEGIN
    ${endDetail:p_};
END
GO
CREATE PROCEDURE ${s}etl_end_master(IN p_master_id int, IN p_error text ${utf8})
SQL SECURITY INVOKER
BEGIN
    ${endOpenDetails:p_};
    ${endMaster:p_};
END
GO
