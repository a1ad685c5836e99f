DROP TABLE IF EXISTS sample_client
GO
DROP TABLE IF EXISTS sample_client_stage
GO
CREATE TABLE sample_client (code varchar(20) NOT NULL PRIMARY KEY, name varchar(100) NOT NULL)
GO
CREATE TABLE sample_client_stage (code varchar(20) NOT NULL, name varchar(100) NOT NULL)
GO
INSERT INTO sample_client (code, name) VALUES
    ('C-1001', 'Alder Bakery'), ('C-1002', 'Birch & Sons'), ('C-1003', 'Cedar Tools'), ('C-1004', 'Damson Books')
