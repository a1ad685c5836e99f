-- Each start begins afresh, with 100 readings in each region. One in 25 is zero.
DROP ALL OBJECTS;
CREATE TABLE reading (id int PRIMARY KEY, region varchar(10) NOT NULL, kwh int NOT NULL);
INSERT INTO reading
SELECT x, ARRAY['north', 'east', 'south', 'west'][MOD(x, 4) + 1], MOD(x, 25) FROM SYSTEM_RANGE(1, 400);

CREATE TABLE consumption (id int PRIMARY KEY, kwh int NOT NULL);
