package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.watch.SqlWatch;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** A database on a server, behind a data source that the application has given to the store. */
final class DataSourceEndpoint implements Endpoint {

    private static final int REPLY_TIMEOUT_MS = 60_000;

    private final String name;
    private final @Nullable DataSource dataSource;

    DataSourceEndpoint(String name, @Nullable DataSource dataSource) {
        this.name = name;
        // That proxy would return the connection of the job's own transaction, which the log would then commit.
        this.dataSource =
                dataSource instanceof TransactionAwareDataSourceProxy aware ? aware.getTargetDataSource() : dataSource;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean lendsConnections() {
        return true;
    }

    @Override
    public Connection connect(Database.Access access) throws SQLException {
        if (dataSource == null) {
            throw new EtlTrailException("Only the application has " + name + ", and its next start delivers to it."
                    + " Here, give --url with that database's JDBC URL, and for replay also --redirect.");
        }
        SqlWatch.Handle unwatched = SqlWatch.suspend();
        try {
            return checked(dataSource.getConnection());
        } finally {
            unwatched.close();
        }
    }

    /**
     * Call this while SQL watching is still suspended, because a lazy proxy fetches its real connection at the first
     * call.
     */
    private Connection checked(Connection connection) throws SQLException {
        try {
            if (Dialect.of(connection.getMetaData()) == Dialect.SQLITE) {
                throw new EtlTrailException("A store in SQLite takes a URL, and no data source.");
            }
            if (connection.getNetworkTimeout() == 0) {
                connection.setNetworkTimeout(Runnable::run, REPLY_TIMEOUT_MS);
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }
}
