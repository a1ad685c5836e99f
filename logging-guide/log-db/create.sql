CREATE USER etl_owner PASSWORD 'owner-secret';
CREATE USER etl_logger PASSWORD 'logger-secret';
CREATE DATABASE etl_log OWNER etl_owner;
