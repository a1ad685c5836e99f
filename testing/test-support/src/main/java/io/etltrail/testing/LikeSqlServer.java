package io.etltrail.testing;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A real connection that behaves as mssql-jdbc does on a SQL Server whose "user options" turn NOCOUNT and XACT_ABORT on.
 *
 * <ul>
 *   <li>Until {@code SET NOCOUNT OFF}, a statement counts -1 rows, and each of a batch -2.
 *   <li>An error ends the whole transaction, and the next statement starts another. A rollback to a savepoint then does
 *       nothing, since the driver sends it under {@code IF @@TRANCOUNT > 0}.
 *   <li>{@code OBJECT_ID} is null for a table that the user may not read, and reading it is error 229.
 *   <li>A violated constraint has the state 23000. Any other error has S0001, and the number in its "Msg 2628".
 * </ul>
 *
 * It names itself SQL Server, and turns the little T-SQL that a log's writes need into the SQL of PostgreSQL.
 */
public final class LikeSqlServer {

    private static final Pattern NUMBER = Pattern.compile("Msg (\\d+)");

    private static final int CONSTRAINT_VIOLATED = 547;
    private static final int INCORRECT_SYNTAX = 102;
    private static final int PERMISSION_DENIED = 229;

    private static final List<Map.Entry<String, String>> TRANSLATIONS = List.of(
            Map.entry("^SET (DEADLOCK_PRIORITY|NOCOUNT).*", "SET lock_timeout = 0"),
            Map.entry("^SELECT .* FROM sys\\.columns.*", "SELECT 1, 2, 3 WHERE 1 = 0"),
            Map.entry(
                    "OBJECT_ID\\(('[\\w.]+')\\)",
                    "(SELECT oid FROM pg_class WHERE oid = to_regclass($1) AND has_table_privilege(oid, 'SELECT'))"),
            Map.entry("HAS_PERMS_BY_NAME\\((.*), 'OBJECT', \\?\\)", "CAST(has_table_privilege($1, ?) AS int)"),
            Map.entry(
                    "DATABASEPROPERTYEX\\(.*?'\\)",
                    "CASE current_setting('transaction_read_only') WHEN 'on' THEN 'READ_ONLY' END"),
            Map.entry("Latin1_General_100_BIN2", "\"C\""),
            Map.entry("DATEADD\\(minute, 0 - DATEPART\\(TZOFFSET, SYSDATETIMEOFFSET\\(\\)\\), ", "("),
            Map.entry("DATEADD\\(minute, DATEPART\\(TZOFFSET, SYSDATETIMEOFFSET\\(\\)\\), ", "("),
            Map.entry("DATEADD\\(millisecond, CAST\\(\\? AS int\\), ", "(? * interval '1 millisecond' + "),
            Map.entry("DATEADD\\((millisecond|second|day), (CAST\\(.*? AS int\\)), ", "($2 * interval '1 $1' + "),
            Map.entry("SYSUTCDATETIME\\(\\)", "(statement_timestamp() AT TIME ZONE 'UTC')"),
            Map.entry("datetime2", "timestamp"),
            Map.entry("nvarchar", "varchar"),
            Map.entry("DATALENGTH", "octet_length"),
            Map.entry("WITH \\(READPAST, READCOMMITTEDLOCK\\)", ""),
            Map.entry("WITH \\((INDEX\\(\\w+\\)|FORCESEEK|NOLOCK)\\)", ""),
            Map.entry("executionid = \\?", "executionid = CAST(? AS uuid)"),
            Map.entry(
                    "(?s)(INSERT INTO sysssislog.*VALUES \\((\\?, ){4})\\?, \\?",
                    "$1CAST(? AS uuid), CAST(? AS uuid)"));

    private final Connection real;
    private boolean noCount = true;
    private boolean hasLostSavepoints;

    private LikeSqlServer(Connection real) {
        this.real = real;
    }

    public static Connection wrap(Connection real) {
        return WrappingDriver.intercept(Connection.class, real, new LikeSqlServer(real)::onConnection);
    }

    private @Nullable Object onConnection(String method, Object[] arguments, WrappingDriver.Call call)
            throws SQLException {
        return switch (method) {
            case "getMetaData" ->
                WrappingDriver.intercept(
                        DatabaseMetaData.class,
                        real.getMetaData(),
                        (asked, none, answer) ->
                                asked.equals("getDatabaseProductName") ? "Microsoft SQL Server" : answer.proceed());
            case "isWrapperFor" -> false;
            case "createStatement" ->
                WrappingDriver.intercept(Statement.class, real.createStatement(), this::onStatement);
            case "prepareStatement" -> {
                arguments[0] = translate((String) arguments[0]);
                PreparedStatement prepared = (PreparedStatement) Objects.requireNonNull(call.proceed());
                yield WrappingDriver.intercept(PreparedStatement.class, prepared, (asked, values, answer) -> {
                    if (asked.equals("setNString")) {
                        prepared.setString((Integer) values[0], (String) values[1]);
                        return null;
                    }
                    return onStatement(asked, values, answer);
                });
            }
            case "setSavepoint" -> {
                hasLostSavepoints = false;
                yield call.proceed();
            }
            case "rollback" -> arguments.length == 1 && hasLostSavepoints ? null : call.proceed();
            default -> call.proceed();
        };
    }

    private @Nullable Object onStatement(String method, Object[] arguments, WrappingDriver.Call call)
            throws SQLException {
        if (method.equals("setNull") && arguments[1].equals(Types.NVARCHAR)) {
            arguments[1] = Types.NULL;
        }
        if (!method.startsWith("execute")) {
            return call.proceed();
        }
        // Only a plain statement's SET lasts. A prepared one runs in sp_executesql, which undoes it on its return.
        if (arguments.length > 0 && arguments[0] instanceof String sql) {
            noCount &= !sql.contains("SET NOCOUNT OFF");
            arguments[0] = translate(sql);
        }
        try {
            Object result = call.proceed();
            if (noCount && result instanceof int[] counts) {
                Arrays.fill(counts, Statement.SUCCESS_NO_INFO);
            }
            return noCount && method.equals("executeUpdate") ? Integer.valueOf(-1) : result;
        } catch (SQLException e) {
            if (!real.getAutoCommit()) {
                real.rollback();
                hasLostSavepoints = true;
            }
            throw asSqlServerSaysIt(e.getNextException() == null ? e : e.getNextException());
        }
    }

    private static SQLException asSqlServerSaysIt(SQLException error) {
        if (String.valueOf(error.getSQLState()).startsWith("23")) {
            return new SQLException(error.getMessage(), "23000", CONSTRAINT_VIOLATED);
        }
        if ("42501".equals(error.getSQLState())) {
            return new SQLException(error.getMessage(), "S0005", PERMISSION_DENIED);
        }
        Matcher named = NUMBER.matcher(String.valueOf(error.getMessage()));
        int number = named.find() ? Integer.parseInt(named.group(1)) : INCORRECT_SYNTAX;
        return new SQLException(error.getMessage(), "S0001", number);
    }

    private static String translate(String sql) {
        String translated = sql;
        for (Map.Entry<String, String> rule : TRANSLATIONS) {
            translated = translated.replaceAll(rule.getKey(), rule.getValue());
        }
        return translated;
    }
}
