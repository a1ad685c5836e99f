package io.etltrail.internal.policy;

import io.etltrail.internal.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes an exception's chain of causes apart. Nothing here is redacted. */
public final class CauseChain {

    private static final int MAX_CAUSES = 100;
    private static final int MOST_LINES = 10;

    /** Text that matches this many characters of a cause's message is assumed to be copied from it. */
    private static final int SHORTEST_QUOTE = 13;

    private static final Pattern TRAILING_SEPARATOR = Pattern.compile("[;:\\s]{1,9}$");

    private CauseChain() {}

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

    /**
     * Returns the message of one exception in the chain, without the messages of its causes, which wrappers often
     * repeat.
     */
    static String ownMessage(List<Throwable> chain, List<String> messages, int index) {
        String own = messages.get(index);
        for (int inner = index - 1; inner >= 0; inner--) {
            String said = messages.get(inner);
            own = own.replace(chain.get(inner).getClass().getName() + ": " + said, "");
            if (said.length() >= SHORTEST_QUOTE || own.equals(said)) {
                own = own.replace(said, "");
            }
        }
        return index == 0 ? own : TRAILING_SEPARATOR.matcher(own).replaceFirst("");
    }

    /**
     * Removes the quotations that {@link #ownMessage} misses: a cause's short message, one line of its message, or a
     * truncated copy.
     */
    static String withoutExcerpts(String own, List<String> causes) {
        for (String cause : causes) {
            int from = 0;
            for (String line :
                    cause.lines().limit(MOST_LINES).map(String::strip).toList()) {
                from = cause.indexOf(line, from);
                own = withoutStartOf(own, cause.substring(from));
                own = line.length() < SHORTEST_QUOTE ? withoutEnding(own, line) : own;
                from += line.length();
            }
        }
        return own;
    }

    /** Removes a cause's short message only from the end of the wrapper's, since elsewhere it could match by chance. */
    private static String withoutEnding(String own, String said) {
        return !said.isEmpty() && own.endsWith(" " + said)
                ? own.substring(0, own.length() - said.length()) + RowData.DROPPED
                : own;
    }

    private static String withoutStartOf(String own, String said) {
        if (said.length() < SHORTEST_QUOTE) {
            return own;
        }
        String opening = said.substring(0, SHORTEST_QUOTE);
        StringBuilder kept = new StringBuilder();
        int copied = 0;
        for (int start = own.indexOf(opening); start >= 0; start = own.indexOf(opening, copied)) {
            int length = SHORTEST_QUOTE;
            while (length < said.length()
                    && start + length < own.length()
                    && own.charAt(start + length) == said.charAt(length)) {
                length++;
            }
            kept.append(own, copied, start).append(RowData.DROPPED);
            copied = start + length;
        }
        return kept.append(own, copied, own.length()).toString();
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
