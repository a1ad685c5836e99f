package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.Text;
import io.etltrail.internal.policy.CauseChain;
import io.etltrail.internal.policy.Redactor;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A failed write. Its error codes classify only the clear cases, and {@link RefusalProbe} decides the rest. */
record WriteFailure(RuntimeException error) {

    /** The classes of SQLState for constraints, and for errors that a trigger or a procedure raises itself. */
    private static final Set<String> RULE_CLASSES = Set.of("23", "27", "44", "45", "P0");

    /**
     * The rules that MySQL or MariaDB report outside those classes, mostly as HY000: a value that does not suit its
     * column (1265, 1366), a required column without a default (1364, and 1423 behind a view), a check (1369, 3819,
     * 4025), and a row that no partition takes (1526). Our sessions are not strict, but users' triggers and procedures are.
     */
    private static final Set<Integer> MYSQL_RULES = Set.of(1265, 1364, 1366, 1369, 1423, 1526, 3819, 4025);

    private static final int SQLITE_CONSTRAINT = 19;
    private static final int SQL_SERVER_ROLLBACK_IN_TRIGGER = 3609;
    private static final int SQL_SERVER_FIRST_USER_ERROR = 50_000;

    /** Babelfish's code for any error that it does not translate, a denied permission included. */
    private static final int BABELFISH_OTHER_ERROR = 33_557_097;

    /** Deadlocks, and PostgreSQL's timeouts for a lock and for a statement. */
    private static final Set<String> WAIT_STATES = Set.of("40001", "40P01", "55P03", "57014");

    /** The timeouts for a lock of MySQL and of SQL Server. */
    private static final Set<Integer> WAIT_CODES = Set.of(1205, 1222);

    /** Whether a constraint or a trigger has refused a row. An outage never produces these codes. */
    boolean breaksARule() {
        return any(sql -> sql.getSQLState() == null
                ? sql.getErrorCode() == SQLITE_CONSTRAINT
                : RULE_CLASSES.contains(Text.start(sql.getSQLState(), 2))
                        || MYSQL_RULES.contains(sql.getErrorCode())
                        || sql.getErrorCode() == SQL_SERVER_ROLLBACK_IN_TRIGGER
                        || (sql.getErrorCode() >= SQL_SERVER_FIRST_USER_ERROR
                                && sql.getErrorCode() != BABELFISH_OTHER_ERROR));
    }

    /** Whether the write ended in a timeout or a deadlock, most likely because of another transaction. */
    boolean hasWaited() {
        return CauseChain.rootFirst(error).get(0) instanceof SocketTimeoutException
                || any(sql -> sql instanceof SQLTimeoutException
                        || WAIT_STATES.contains(String.valueOf(sql.getSQLState()))
                        || WAIT_CODES.contains(sql.getErrorCode()));
    }

    /** Whether PostgreSQL has met a character that its database's encoding lacks. */
    boolean isUntranslatable() {
        return any(sql -> "22P05".equals(sql.getSQLState()));
    }

    boolean isLike(WriteFailure other) {
        return codes().equals(other.codes());
    }

    String reason() {
        return Redactor.PLAIN.rootCause(error);
    }

    /** Whether the database's own message has the word. Unlike {@link #reason}, that is not redacted. */
    boolean mentions(String word) {
        return any(sql -> String.valueOf(sql.getMessage()).contains(word));
    }

    private List<String> codes() {
        return sqlCauses().stream()
                .map(sql -> sql.getSQLState() + " " + sql.getErrorCode())
                .distinct()
                .toList();
    }

    private boolean any(Predicate<SQLException> test) {
        return sqlCauses().stream().anyMatch(test);
    }

    private List<SQLException> sqlCauses() {
        return CauseChain.rootFirst(error).stream()
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .toList();
    }
}
