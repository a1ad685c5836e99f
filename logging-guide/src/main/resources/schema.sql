CREATE TABLE IF NOT EXISTS customer (
    code varchar(20) PRIMARY KEY,
    name varchar(100) NOT NULL
);

CREATE TABLE IF NOT EXISTS orders (
    number int PRIMARY KEY,
    customer varchar(20) NOT NULL REFERENCES customer,
    amount decimal(10, 2) NOT NULL
);
