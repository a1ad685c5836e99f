CREATE PROCEDURE ${s}etl_start_master @name varchar(max), @master_id int OUTPUT AS
BEGIN
    SET NOCOUNT ON;
    ${startMaster:@};
    SET @master_id = SCOPE_IDENTITY();
END
GO
CREATE PROCEDURE ${s}etl_start_detail @master_id int, @name varchar(max), @detail_id int OUTPUT AS
BEGIN
    SET NOCOUNT ON;
    ${startDetail:@};
    SET @detail_id = SCOPE_IDENTITY();
END
GO
CREATE PROCEDURE ${s}etl_end_detail
    @detail_id int, @inserted bigint, @updated bigint, @deleted bigint, @error varchar(max) = NULL AS
BEGIN
    SET NOCOUNT ON;
    ${endDetail:@};
END
GO
CREATE PROCEDURE ${s}etl_end_master @master_id int, @error varchar(max) = NULL AS
BEGIN
    SET NOCOUNT ON;
    ${endOpenDetails:@};
    ${endMaster:@};
END
GO
