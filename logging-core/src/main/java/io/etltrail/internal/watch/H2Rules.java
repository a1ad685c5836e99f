package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.Change;
import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.SqlStatement.Trait;
import io.etltrail.internal.watch.sql.Syntax;
import io.etltrail.internal.watch.sql.TableRef;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** H2, where most DDL and some settings commit. */
final class H2Rules extends DriverRules {

    private static final String CONNECTION = "org.h2.jdbc.JdbcConnection";

    H2Rules(Connection connection, DatabaseMetaData metaData) {
        super(DriverApi.unwrap(connection, CONNECTION), Syntax.H2, metaData);
    }

    @Override
    boolean zeroMeansNoChange(TableRef table, Set<Change> changes) {
        try {
            return !finds(
                    "SELECT 1 FROM INFORMATION_SCHEMA.TRIGGERS"
                            + " WHERE LOWER(EVENT_OBJECT_TABLE) = ? AND ACTION_TIMING = 'INSTEAD OF'",
                    table.name());
        } catch (SQLException unanswered) {
            return false;
        }
    }

    @Override
    boolean runsSetsOneByOne() {
        return true;
    }

    /** H2 reports a transaction as open only once it contains a change. */
    @Override
    @Nullable
    Boolean isInTransaction() {
        // In autocommit mode, asking an H2 server would cost a round trip after each statement.
        try {
            if (driver().getAutoCommit()) {
                return false;
            }
        } catch (SQLException closed) {
            return null;
        }
        return DriverApi.get(driver(), "getSession", "hasPendingTransaction") instanceof Boolean isOpen ? isOpen : null;
    }

    @Override
    boolean mayCommitImplicitly(SqlStatement statement) {
        return statement.has(Trait.DDL);
    }

    @Override
    String plainConnectionClass() {
        return CONNECTION;
    }

    @Override
    boolean abortDoesNothing() {
        return true;
    }
}
