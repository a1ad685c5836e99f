package io.etltrail.spi;

/**
 * The server and the full name of a table that a step's statements have read or written.
 *
 * @param server the JDBC subprotocol with the hosts and ports as the URL has them, such as
 *     {@code postgresql://db:5432}, or with an embedded database's file, such as {@code sqlite:/data/shop.db}; never a
 *     login or a parameter
 * @param name the database, the schema and the table, joined with dots; a part that the database product lacks is left
 *     out
 * @param isTarget whether the statements write to it; a table that is also read has a second location
 */
public record TableLocation(String server, String name, boolean isTarget) {}
