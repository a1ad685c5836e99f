-- At each start the source has 50 orders that have just changed.
CREATE TABLE orders (
    id int PRIMARY KEY,
    amount int NOT NULL,
    changed_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
INSERT INTO orders (id, amount) SELECT x, x * 10 FROM SYSTEM_RANGE(1, 50);

CREATE TABLE order_fact (id int PRIMARY KEY, amount int NOT NULL);
