package io.etltrail.cli;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows a refused login by the text of its error, which is all that a replay or a finding keeps. */
final class Login {

    static final String ADVICE = "The login comes from ETLTRAIL_JDBC_USERNAME and ETLTRAIL_JDBC_PASSWORD.";

    /** The standard's class, SQL Server's and MySQL's own codes, and PostgreSQL's driver when it has no password. */
    private static final Pattern REFUSED =
            Pattern.compile("SQLState 28|vendor code (18456|1044)]|The server requested \\S+ authentication");

    private Login() {}

    static boolean wasRefused(@Nullable String error) {
        return error != null && REFUSED.matcher(error).find();
    }
}
