package io.etltrail.spi;

/**
 * Where a table is, as a step's statements have read or written it.
 *
 * @param server the JDBC subprotocol with the hosts and ports as the URL has them, such as {@code postgresql://db:5432},
 *     or with an embedded database's file, such as {@code sqlite:/data/shop.db}; never a login or a parameter
 * @param name the database, the schema and the table with dots between, as far as the product has those
 * @param isTarget whether the statements write to it; a table that is also read has a second location
 */
public record TableLocation(String server, String name, boolean isTarget) {}
