package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.policy.Redactor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ParameterizedPreparedStatementSetter;
import org.springframework.jdbc.core.PreparedStatementSetter;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.util.ClassUtils;

/** One connection, for one thread. Every statement is a template for {@link Sql}. After a failure, close it. */
public final class Session implements AutoCloseable {

    private static final int CACHED_STATEMENTS = 200;

    /** Bounds what the driver holds, and keeps a packet under MariaDB's limit. */
    private static final int ROWS_A_ROUND_TRIP = 5_000;

    private final Connection connection;
    private final Sql sql;
    private final Times times;
    private final JdbcTemplate jdbc;
    private final Map<String, String> expanded = new HashMap<>();

    private Session(Connection connection, @Nullable String schema) throws SQLException {
        this.connection = connection;
        sql = new Sql(Dialect.of(connection.getMetaData()), schema);
        times = new Times(sql.dialect());
        jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        connection.setAutoCommit(true);
        if (dialect() != Dialect.SQLITE) {
            // Totals are summed after the run's row is locked, and must see what was committed before that.
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
        execute("${onConnect}");
    }

    static Session on(Connection connection, @Nullable String schema) throws SQLException {
        try {
            return new Session(connection, schema);
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    public Dialect dialect() {
        return sql.dialect();
    }

    public Sql sql() {
        return sql;
    }

    public Times times() {
        return times;
    }

    public String expand(String template) {
        if (expanded.size() > CACHED_STATEMENTS) {
            expanded.clear();
        }
        return expanded.computeIfAbsent(template, sql::expand);
    }

    /** Does nothing if the dialect has nothing to say. */
    public void execute(String template) {
        String statement = expand(template);
        if (!statement.isBlank()) {
            jdbc.execute(statement);
        }
    }

    public int update(String template, @Nullable Object... values) {
        return jdbc.update(expand(template), binding(values));
    }

    /** Inserts a row, and returns the value of its identity column. */
    public int insertForId(String template, String idColumn, @Nullable Object... values) {
        return withConnection(open -> {
            try (PreparedStatement insert = open.prepareStatement(expand(template), new String[] {idColumn})) {
                binding(values).setValues(insert);
                insert.executeUpdate();
                try (ResultSet keys = insert.getGeneratedKeys()) {
                    keys.next();
                    return keys.getInt(1);
                }
            }
        });
    }

    public <T> void batch(String template, List<T> rows, ParameterizedPreparedStatementSetter<T> setter) {
        if (!rows.isEmpty()) {
            jdbc.batchUpdate(expand(template), rows, ROWS_A_ROUND_TRIP, setter);
        }
    }

    public <T> List<T> list(String template, Function<Fields, T> mapper, @Nullable Object... values) {
        return jdbc.query(expand(template), binding(values), (results, n) -> mapper.apply(new Fields(results, times)));
    }

    public void each(String template, Consumer<Fields> action, @Nullable Object... values) {
        RowCallbackHandler handler = results -> action.accept(new Fields(results, times));
        jdbc.query(expand(template), binding(values), handler);
    }

    public <T> Optional<T> first(String template, Function<Fields, T> mapper, @Nullable Object... values) {
        return list(template, mapper, values).stream().findFirst();
    }

    /** The first column of the first row, or nothing if there is no row or it is null. */
    public Optional<Long> number(String template, @Nullable Object... values) {
        return first(template, row -> Optional.ofNullable(row.firstNumber()), values)
                .flatMap(value -> value);
    }

    /** Whether the connection is, or wraps, one with this interface of a driver that we can link to. */
    public boolean hasDriver(String connectionInterface) {
        ClassLoader ours = Session.class.getClassLoader();
        return ClassUtils.isPresent(connectionInterface, ours)
                && withConnection(open -> open.isWrapperFor(ClassUtils.resolveClassName(connectionInterface, ours)));
    }

    public boolean exists(String table) {
        return number("${exists:" + table + "}").orElse(0L) > 0;
    }

    public <T> T withConnection(ConnectionCallback<T> work) {
        try {
            return Objects.requireNonNull(work.doInConnection(connection));
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public void transaction(Runnable work) {
        transactionFor(() -> {
            work.run();
            return true;
        });
    }

    /** If the work throws, closing the session rolls it back. */
    public <T> T transactionFor(Supplier<T> work) {
        return withConnection(open -> {
            open.setAutoCommit(false);
            T result = work.get();
            // The SQLite driver's commit() would at once wait for the write lock again. Auto-commit commits too.
            if (dialect() != Dialect.SQLITE) {
                open.commit();
            }
            open.setAutoCommit(true);
            return result;
        });
    }

    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(index, dialect() == Dialect.SQLSERVER ? Types.NVARCHAR : Types.NULL);
        } else if (value instanceof Instant time) {
            statement.setObject(index, times.toDatabase(time.toEpochMilli()));
        } else if (value instanceof Boolean flag) {
            statement.setInt(index, flag ? 1 : 0);
        } else if (value instanceof UUID || value instanceof Enum<?>) {
            statement.setString(index, value.toString());
        } else {
            statement.setObject(index, value);
        }
    }

    private PreparedStatementSetter binding(@Nullable Object... values) {
        return statement -> {
            for (int i = 0; i < values.length; i++) {
                bind(statement, i + 1, values[i]);
            }
        };
    }

    static EtlTrailException failure(SQLException e) {
        return new EtlTrailException("The store failed: " + Redactor.PLAIN.rootCause(e), e);
    }

    @Override
    public void close() {
        try {
            connection.close(); // Each of these databases rolls back what a closed connection left open.
        } catch (SQLException alreadyBroken) {
            // Nothing is left to release.
        }
    }
}
