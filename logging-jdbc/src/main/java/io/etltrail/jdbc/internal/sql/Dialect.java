package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.Names;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The databases that can hold the store. How their SQL differs is in {@code dialect/*.properties}. */
public enum Dialect {
    SQLITE,
    POSTGRESQL,
    MYSQL,
    MARIADB,
    SQLSERVER;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The dialects whose resources apply, from the most general to this one. */
    List<String> lineage() {
        return this == MARIADB ? List.of(MYSQL.id(), id()) : List.of(id());
    }

    /** Takes the spellings that people use, such as "SQL Server" and "postgres". */
    public static Dialect named(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
        String id = switch (plain) {
            case "postgres", "pg" -> POSTGRESQL.id();
            case "mssql", "tsql" -> SQLSERVER.id();
            default -> plain;
        };
        List<String> ids = Stream.of(values()).map(Dialect::id).toList();
        if (!ids.contains(id)) {
            throw new EtlTrailException("There is no dialect '" + name + "'. " + Names.hint(name, ids));
        }
        return valueOf(id.toUpperCase(Locale.ROOT));
    }

    /** The server decides, not the URL: MariaDB and MySQL take each other's drivers. */
    public static Dialect of(DatabaseMetaData server) throws SQLException {
        String product = server.getDatabaseProductName();
        if (product.equals("MySQL") && server.getDatabaseProductVersion().contains("MariaDB")) {
            return MARIADB;
        }
        return named(product.replace("Microsoft", ""));
    }
}
