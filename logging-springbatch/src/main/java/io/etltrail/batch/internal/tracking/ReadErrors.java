package io.etltrail.batch.internal.tracking;

import io.etltrail.internal.policy.Causes;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** What a reader's exception says of the record that it could not read. */
final class ReadErrors {

    /** A resource describes itself as "file [/in/a.csv]" or "class path resource [a.csv]". */
    private static final Pattern RESOURCE = Pattern.compile(" in resource=\\[(?:[^\\[]*\\[(.*?)]|(.*?))], input=");

    private ReadErrors() {}

    /** The file's name and the line, such as "orders.csv:42". The error's text has the whole path. */
    static @Nullable String place(Throwable error) {
        for (Throwable cause : Causes.rootFirst(error)) {
            if (Members.is(cause, "FlatFileParseException")) {
                Matcher resource = RESOURCE.matcher(String.valueOf(cause.getMessage()));
                String path =
                        !resource.find() ? "line" : resource.group(1) != null ? resource.group(1) : resource.group(2);
                return path.replaceFirst("\\?.*", "").replaceFirst(".*[/\\\\]", "") + ":"
                        + Members.get(cause, "getLineNumber");
            }
        }
        return null;
    }

    /** Whether the file or the database failed, rather than one record in it. */
    static boolean isOfTheSource(@Nullable Throwable error) {
        List<Throwable> causes = error == null ? List.of() : Causes.rootFirst(error);
        return causes.stream().noneMatch(cause -> Members.is(cause, "ParseException"))
                && causes.stream()
                        .anyMatch(cause -> cause instanceof IOException
                                || cause instanceof SQLException
                                || cause instanceof DataAccessException
                                || Members.is(cause, "NonTransientResourceException")
                                || Members.is(cause, "ReaderNotOpenException"));
    }
}
