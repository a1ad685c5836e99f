package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.policy.CauseChain;
import io.etltrail.internal.policy.Redactor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ParameterizedPreparedStatementSetter;
import org.springframework.jdbc.core.PreparedStatementCallback;
import org.springframework.jdbc.core.PreparedStatementSetter;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.util.ClassUtils;

/**
 * One connection, for one thread. Every statement is a template for {@link Sql}. After a failure, close it or roll it
 * back. On PostgreSQL it sets nothing beyond a transaction, since a pooler may then give the connection to another client.
 */
public final class Session implements AutoCloseable {

    private static final int CACHED_STATEMENTS = 200;

    /** These two limits bound the driver's buffer for a batch. The server's packet limit may lower the second. */
    private static final int ROWS_A_ROUND_TRIP = 5_000;

    private static final long BYTES_A_ROUND_TRIP = 8 << 20;

    /** The most that a number, a time, or the quotes around a text take in a packet. */
    private static final int BYTES_A_VALUE = 32;

    private final Connection connection;
    private final Sql sql;
    private final Times times;
    private final JdbcTemplate jdbc;
    private final Map<String, String> expanded = new HashMap<>();
    private final Map<String, Columns> columns = new HashMap<>();
    private @Nullable Map<String, List<PreparedStatementSetter>> waitingWrites;
    private @Nullable Encoding encoding;
    private @Nullable String zone;
    private long bytesARoundTrip;
    private long boundBytes;
    private boolean isLent;
    private boolean mayChangeSchema;

    private Session(Connection connection, @Nullable String schema) throws SQLException {
        this.connection = connection;
        sql = new Sql(Dialect.of(connection.getMetaData()), schema);
        times = new Times(sql.dialect());
        jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
    }

    /** Configures a connection that belongs to the log. It closes the connection if that fails. */
    Session configured(boolean lent) throws SQLException {
        try {
            connection.setAutoCommit(true);
            if (lent) {
                execute("${onBorrow}");
                isLent = true;
            }
            // READ COMMITTED is needed because a run's totals are summed after its row is locked, and must include what
            // was committed before that.
            if (dialect() != Dialect.SQLITE && expand("${onBegin}").isBlank()) {
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            }
            execute("${onConnect}");
            return this;
        } catch (SQLException | RuntimeException e) {
            close();
            throw e;
        }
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

    public Encoding encoding() {
        if (encoding == null) {
            encoding = setting("${encoding}").map(Encoding::named).orElse(Encoding.UNICODE);
        }
        return encoding;
    }

    /** The columns of a table, as they were when this session first asked. */
    public Columns columns(String table) {
        return columns.computeIfAbsent(table, name -> Columns.of(this, name));
    }

    /** The most bytes of values that one statement, or one round trip of a batch, should carry. */
    public long bytesARoundTrip() {
        if (bytesARoundTrip == 0) {
            bytesARoundTrip = setting("${packetLimit}")
                    .map(packet -> Math.min(BYTES_A_ROUND_TRIP, Long.parseLong(packet) * 3 / 4))
                    .orElse(BYTES_A_ROUND_TRIP);
        }
        return bytesARoundTrip;
    }

    /** Whether the schema mode lets this session run DDL. */
    boolean mayChangeSchema() {
        return mayChangeSchema;
    }

    void allowSchemaChanges() {
        mayChangeSchema = true;
    }

    /** Makes later transactions run in the server's time zone, if the driver has set another zone. */
    void useServerZone() {
        zone = setting("${zoneOfTransactions}").orElse(null);
    }

    /** The answer to a query, or nothing if the dialect has no such query. */
    private Optional<String> setting(String query) {
        return expand(query).isBlank() ? Optional.empty() : first(query, row -> String.valueOf(row.firstText()));
    }

    public String expand(String template) {
        if (expanded.size() > CACHED_STATEMENTS) {
            expanded.clear();
        }
        return expanded.computeIfAbsent(template, sql::expand);
    }

    /** Executes a statement, unless its template expands to nothing in this dialect. */
    public void execute(String template) {
        String statement = expand(template);
        if (!statement.isBlank()) {
            jdbc.execute(statement);
        }
    }

    public int update(String template, @Nullable Object... values) {
        return jdbc.update(expand(template), binding(values));
    }

    /** Like {@link #update}, but inside {@link #batchingWrites} the statement waits until that ends. */
    public void write(String template, @Nullable Object... values) {
        if (waitingWrites == null) {
            update(template, values);
        } else {
            waitingWrites.computeIfAbsent(template, unused -> new ArrayList<>()).add(binding(values));
        }
    }

    /**
     * Runs the work, and then sends its calls of {@link #write} as one batch for each template. That saves a round trip
     * for each. The work must not read what it writes, nor depend on the order of its writes.
     */
    public void batchingWrites(Runnable work) {
        Map<String, List<PreparedStatementSetter>> writes = new LinkedHashMap<>();
        waitingWrites = writes;
        try {
            work.run();
        } finally {
            waitingWrites = null;
        }
        writes.forEach((template, rows) -> batch(template, rows, (statement, row) -> row.setValues(statement)));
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

    /** Sends the rows in round trips of a bounded size. The setter must use {@link #bind}, which counts the bytes. */
    public <T> void batch(String template, List<T> rows, ParameterizedPreparedStatementSetter<T> setter) {
        batch(template, rows.iterator(), setter);
    }

    /** The same, for rows that are produced while they are sent. */
    public <T> void batch(String template, Iterator<T> rows, ParameterizedPreparedStatementSetter<T> setter) {
        if (!rows.hasNext()) {
            return;
        }
        long limit = bytesARoundTrip();
        PreparedStatementCallback<int[]> send = statement -> {
            int waiting = 0;
            boundBytes = 0;
            while (rows.hasNext()) {
                T row = rows.next();
                setter.setValues(statement, row);
                if (waiting == ROWS_A_ROUND_TRIP || (waiting > 0 && boundBytes > limit)) {
                    statement.executeBatch();
                    waiting = 0;
                    boundBytes = 0;
                    setter.setValues(statement, row);
                }
                statement.addBatch();
                waiting++;
            }
            return statement.executeBatch();
        };
        jdbc.execute(expand(template), send);
    }

    public <T> List<T> list(String template, Function<ResultRow, T> mapper, @Nullable Object... values) {
        return jdbc.query(
                expand(template), binding(values), (results, n) -> mapper.apply(new ResultRow(results, times)));
    }

    /**
     * Like {@link #list}, for a query on a large table that must use an index even if the table's statistics are stale
     * or missing.
     */
    public <T> List<T> listByIndex(String template, Function<ResultRow, T> mapper, @Nullable Object... values) {
        if (expand("${preferIndexes}").isBlank()) {
            return list(template, mapper, values);
        }
        return withConnection(open -> {
            // A rollback undoes the planner settings. Use a savepoint if a borrowed connection is already in its
            // owner's transaction.
            Savepoint inside = open.getAutoCommit() ? null : open.setSavepoint();
            open.setAutoCommit(false);
            try {
                execute("${preferIndexes}");
                return list(template, mapper, values);
            } finally {
                if (inside == null) {
                    rollBack();
                } else {
                    open.rollback(inside);
                }
            }
        });
    }

    public void each(String template, Consumer<ResultRow> action, @Nullable Object... values) {
        RowCallbackHandler handler = results -> action.accept(new ResultRow(results, times));
        jdbc.query(expand(template), binding(values), handler);
    }

    public <T> Optional<T> first(String template, Function<ResultRow, T> mapper, @Nullable Object... values) {
        return list(template, mapper, values).stream().findFirst();
    }

    /** The first column of the first row, or nothing if there is no row or it is null. */
    public Optional<Long> number(String template, @Nullable Object... values) {
        return first(template, row -> Optional.ofNullable(row.firstNumber()), values)
                .flatMap(value -> value);
    }

    /** Whether this interface of a driver is on our class path, and the connection implements or wraps it. */
    public boolean hasDriver(String connectionInterface) {
        ClassLoader ours = Session.class.getClassLoader();
        return ClassUtils.isPresent(connectionInterface, ours)
                && withConnection(open -> open.isWrapperFor(ClassUtils.resolveClassName(connectionInterface, ours)));
    }

    /** The current time by the database's clock. */
    public Instant now() {
        return first("SELECT ${utcNow} AS utc_now", row -> row.time("utc_now")).orElseThrow();
    }

    public boolean exists(String table) {
        return number("${exists:" + table + "}").orElse(0L) > 0
                || isHidden("SELECT 1 FROM ${s}" + table + " WHERE 1 = 0");
    }

    /**
     * Whether an object exists although the catalog hides it from this user. Only the error from a statement on it
     * shows that. The error could end a transaction, so inside one the answer is always false.
     */
    public boolean isHidden(String statement) {
        if (expand("${hiddenCode}").isBlank() || isInTransaction()) {
            return false;
        }
        try {
            execute(statement);
            return false;
        } catch (DataAccessException e) {
            return failedWith("${hiddenCode}", e);
        }
    }

    /**
     * Whether the failure has one of the vendor codes or SQL states in the template, which lists them separated by
     * spaces.
     */
    public boolean failedWith(String codes, RuntimeException failure) {
        List<String> wanted = List.of(expand(codes).split(" "));
        return CauseChain.rootFirst(failure).stream()
                .anyMatch(cause -> cause instanceof SQLException error
                        && (wanted.contains(Integer.toString(error.getErrorCode()))
                                || wanted.contains(String.valueOf(error.getSQLState()))));
    }

    boolean isInTransaction() {
        return !withConnection(Connection::getAutoCommit);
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

    /**
     * Runs work in a transaction. If it throws, the transaction stays open until the session is rolled back or closed.
     */
    public <T> T transactionFor(Supplier<T> work) {
        return withConnection(open -> {
            begin();
            T result = work.get();
            // On SQLite, let setAutoCommit do the commit. The driver's commit() would start another transaction and
            // wait for the write lock again.
            if (dialect() != Dialect.SQLITE) {
                open.commit();
            }
            open.setAutoCommit(true);
            return result;
        });
    }

    /** Runs the work in a transaction and rolls it back, to test whether the database accepts it. */
    public void tryAndRollBack(Runnable work) {
        withConnection(open -> {
            begin();
            work.run();
            open.rollback();
            open.setAutoCommit(true);
            return true;
        });
    }

    private void begin() throws SQLException {
        connection.setAutoCommit(false);
        if (zone == null) {
            execute("${onBegin}");
        } else {
            try (PreparedStatement begin = connection.prepareStatement(expand("${onBegin}; ${setZone}"))) {
                begin.setString(1, zone);
                begin.execute();
            }
        }
    }

    /**
     * Runs a transaction, but throws if beginning it takes too long, as with a pooler that has no free connection. The
     * session is unusable after that.
     */
    public void transactionUnlessBusy(Duration patience, Runnable work) {
        int usual = withConnection(Connection::getNetworkTimeout);
        setTimeout((int) patience.toMillis());
        transaction(() -> {
            setTimeout(usual);
            work.run();
        });
    }

    void setTimeout(int milliseconds) {
        withConnection(open -> {
            open.setNetworkTimeout(Runnable::run, milliseconds);
            return true;
        });
    }

    /** Undoes the transaction that is open, if there is one, and tells whether the session can be used again. */
    public boolean rollBack() {
        try {
            if (!connection.getAutoCommit()) {
                connection.rollback();
                connection.setAutoCommit(true);
            }
            return !connection.isClosed();
        } catch (SQLException broken) {
            return false;
        }
    }

    /**
     * Binds a parameter. A string is treated as a key or a name, so free text and JSON must be passed as
     * {@link FreeText}.
     */
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        boundBytes += BYTES_A_VALUE;
        if (value == null) {
            statement.setNull(index, dialect() == Dialect.SQLSERVER ? Types.NVARCHAR : Types.NULL);
        } else if (value instanceof String name) {
            bindText(statement, index, encoding().name(name));
        } else if (value instanceof Long number) {
            statement.setLong(index, number);
        } else if (value instanceof Integer number) {
            statement.setInt(index, number);
        } else if (value instanceof FreeText prose) {
            bindText(statement, index, encoding().text(prose));
        } else if (value instanceof byte[] bytes) {
            boundBytes += 2L * bytes.length; // A driver may send them in hexadecimal.
            statement.setBytes(index, bytes);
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

    public void bindAll(PreparedStatement statement, @Nullable Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            bind(statement, i + 1, values[i]);
        }
    }

    private void bindText(PreparedStatement statement, int index, String text) throws SQLException {
        boundBytes += 3L * text.length(); // The most that a char takes in UTF-8, or when escaped.
        if (dialect() == Dialect.SQLSERVER) {
            statement.setNString(index, text); // setString loses characters under sendStringParametersAsUnicode=false.
        } else {
            statement.setString(index, text);
        }
    }

    private PreparedStatementSetter binding(@Nullable Object... values) {
        return statement -> {
            for (int i = 0; i < values.length; i++) {
                // Logged text has U+FFFD in place of NUL, so a search must too. PostgreSQL refuses a NUL even in a
                // search.
                bind(statement, i + 1, values[i] instanceof String text ? text.replace('\0', '\uFFFD') : values[i]);
            }
        };
    }

    static EtlTrailException failure(SQLException e) {
        return new EtlTrailException("The store failed: " + Redactor.PLAIN.rootCause(e), e);
    }

    @Override
    public void close() {
        if (isLent) {
            isLent = false;
            cleanUpForPool();
        }
        try {
            connection.close(); // Each of these databases rolls back what a closed connection left open.
        } catch (SQLException alreadyBroken) {
            // Nothing is left to release.
        }
    }

    /**
     * Restores the connection's settings for its pool. An interrupted transaction may have left a lock or a half-sent
     * bulk load, so its connection is aborted instead.
     */
    private void cleanUpForPool() {
        try {
            if (connection.getAutoCommit()) {
                execute("${onReturn}");
            } else {
                connection.abort(Runnable::run);
            }
        } catch (SQLException | DataAccessException alreadyBroken) {
            // The pool finds that out too.
        }
    }
}
