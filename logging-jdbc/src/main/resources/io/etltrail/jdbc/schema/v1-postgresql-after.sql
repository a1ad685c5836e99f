CREATE PROCEDURE ${s}etl_start_master(IN p_name text, INOUT p_master_id int DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
    ${startMaster:p_} RETURNING process_log_master_id INTO p_master_id;
END
$$
GO
CREATE PROCEDURE ${s}etl_start_detail(IN p_master_id int, IN p_name text, INOUT p_detail_id int DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
    ${startDetail:p_} RETURNING process_log_detail_id INTO p_detail_id;
END
$$
GO
CREATE PROCEDURE ${s}etl_end_detail(
    p_detail_id int, p_inserted bigint, p_updated bigint, p_deleted bigint, p_error text DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
    ${endDetail:p_};
END
$$
GO
CREATE PROCEDURE ${s}etl_end_master(p_master_id int, p_error text DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
    ${endOpenDetails:p_};
    ${endMaster:p_};
END
$$
GO
