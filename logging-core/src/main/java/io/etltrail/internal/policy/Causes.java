package io.etltrail.internal.policy;

import io.etltrail.internal.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes an exception's chain of causes apart. Nothing here is redacted. */
public final class Causes {

    private static final int MAX_CAUSES = 100;

    private Causes() {}

    /** The SQLState if there is one, else the root cause's type. */
    static String code(Throwable error) {
        List<Throwable> chain = rootFirst(error);
        SQLException sql = sqlCause(chain);
        String state = sql == null ? null : sql.getSQLState();
        return Text.fit(state != null ? state : typeOf(chain.get(0)), Text.CODE_LIMIT);
    }

    public static List<Throwable> rootFirst(Throwable error) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable t = error; t != null && chain.size() < MAX_CAUSES && !chain.contains(t); t = causeOf(t)) {
            chain.add(0, t);
        }
        return chain;
    }

    /** Wrappers tend to repeat their cause's message, which is said once. */
    static String ownWords(List<Throwable> chain, List<String> messages, int index) {
        String own = messages.get(index);
        for (int inner = index - 1; inner >= 0; inner--) {
            String said = messages.get(inner);
            own = own.replace(chain.get(inner).getClass().getName() + ": " + said, "");
            if (said.length() > 12 || own.equals(said)) {
                own = own.replace(said, "");
            }
        }
        return index == 0 ? own : own.replaceFirst("[;:\\s]{1,9}$", "");
    }

    private static @Nullable Throwable causeOf(Throwable error) {
        return error.getCause() == null && error instanceof SQLException sql
                ? sql.getNextException()
                : error.getCause();
    }

    static String typeOf(Throwable error) {
        String simple = error.getClass().getSimpleName();
        return simple.isEmpty() ? error.getClass().getName() : simple;
    }

    static String sqlCodes(List<Throwable> chain) {
        SQLException sql = sqlCause(chain);
        if (sql == null) {
            return "";
        }
        String state = sql.getSQLState() == null ? "" : "SQLState " + sql.getSQLState() + ", ";
        return " [" + state + "vendor code " + sql.getErrorCode() + "]";
    }

    private static @Nullable SQLException sqlCause(List<Throwable> rootFirst) {
        for (Throwable error : rootFirst) {
            if (error instanceof SQLException sql && (sql.getSQLState() != null || sql.getErrorCode() != 0)) {
                return sql;
            }
        }
        return null;
    }
}
