CREATE TABLE IF NOT EXISTS product (
    sku varchar(20) PRIMARY KEY,
    name varchar(30) NOT NULL,
    price decimal(10, 2) NOT NULL
);
