CREATE TABLE OITM (
    ItemCode varchar(50) PRIMARY KEY,
    FrgnName varchar(100),
    U_COR_BU_TXTS varchar(1000),
    U_COR_BU_TXTQ varchar(1000)
);
INSERT INTO OITM VALUES
    ('A-100', 'Hex bolt', 'M8 x 40', 'Zinc plated'),
    ('A-101', 'Wing nut', 'M8', 'Brass'),
    ('A-102', NULL, 'M8', 'Steel'),
    ('A-103', 'Washer', '8.4 mm', 'Steel'),
    ('A-104', 'Countersunk self-tapping chipboard screw', '4 x 50', 'Steel'),
    ('A-105', 'Wall plug', '6 mm', 'Nylon');

-- The shop has two of the items. It refuses one that has no name, and one whose name is too long.
CREATE TABLE shop_item (
    ItemCode varchar(50) PRIMARY KEY,
    FrgnName varchar(30) NOT NULL,
    U_COR_BU_TXTS varchar(1000),
    U_COR_BU_TXTQ varchar(1000)
);
INSERT INTO shop_item (ItemCode, FrgnName) VALUES ('A-100', 'Bolt'), ('A-103', 'Washer');
