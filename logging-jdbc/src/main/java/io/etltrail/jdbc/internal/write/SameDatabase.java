package io.etltrail.jdbc.internal.write;

import io.etltrail.EtlTrailException;
import io.etltrail.jdbc.internal.sql.Session;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;

/**
 * Tells whether two connections lead to the same database. It queries both, because their URLs may differ even then.
 */
final class SameDatabase {

    private SameDatabase() {}

    static boolean isSame(Session ours, Connection theirs) {
        try {
            String product = theirs.getMetaData().getDatabaseProductName();
            String ourProduct = ours.withConnection(open -> open.getMetaData().getDatabaseProductName());
            // Another product would fail on the query, and that could abort the caller's transaction.
            if (!product.replace("MariaDB", "MySQL").equals(ourProduct.replace("MariaDB", "MySQL"))) {
                return false;
            }
            try (Statement statement = theirs.createStatement();
                    ResultSet place = statement.executeQuery(ours.expand("${whereAmI}"))) {
                String here = ours.first("${whereAmI}", row -> String.valueOf(row.firstText()))
                        .orElseThrow();
                return place.next() && Objects.equals(place.getString(1), here);
            }
        } catch (SQLException e) {
            throw new EtlTrailException("Cannot ask the procedure's connection for its database.", e);
        }
    }
}
