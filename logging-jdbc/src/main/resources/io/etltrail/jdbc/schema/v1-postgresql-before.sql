-- pgjdbc sets each session's zone to the JVM's, which hides the server's. So look where the server's is set.
CREATE FUNCTION ${s}etl_server_zone() RETURNS text
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    found text;
BEGIN
    SELECT split_part(setting, '=', 2) INTO found
    FROM pg_db_role_setting, unnest(setconfig) setting
    WHERE setrole = 0 AND setting ILIKE 'timezone=%'
        AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
    ORDER BY setdatabase DESC LIMIT 1;
    IF found IS NULL AND has_function_privilege('pg_show_all_file_settings()', 'EXECUTE') THEN
        SELECT setting INTO found FROM pg_show_all_file_settings()
        WHERE lower(name) = 'timezone' AND error IS NULL ORDER BY seqno DESC LIMIT 1;
    END IF;
    RETURN COALESCE(found, current_setting('log_timezone'));
END
$$
GO
