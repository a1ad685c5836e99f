package io.etltrail.batch.internal.batch6;

import io.etltrail.internal.policy.CauseChain;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.NonTransientResourceException;
import org.springframework.batch.infrastructure.item.ParseException;
import org.springframework.batch.infrastructure.item.ReaderNotOpenException;
import org.springframework.batch.infrastructure.item.file.FlatFileParseException;
import org.springframework.dao.DataAccessException;

/** Extracts from a reader's exception what it says about the record that could not be read. */
final class ReadErrors {

    /** A resource describes itself as "file [/in/a.csv]" or "class path resource [a.csv]". */
    private static final Pattern RESOURCE = Pattern.compile(" in resource=\\[(?:[^\\[]*\\[(.*?)]|(.*?))], input=");

    private ReadErrors() {}

    /** The file's name and the line, such as "orders.csv:42". The error's text has the whole path. */
    static @Nullable String place(Throwable error) {
        for (Throwable cause : CauseChain.rootFirst(error)) {
            if (cause instanceof FlatFileParseException unparsed) {
                Matcher resource = RESOURCE.matcher(String.valueOf(cause.getMessage()));
                String path =
                        !resource.find() ? "line" : resource.group(1) != null ? resource.group(1) : resource.group(2);
                return path.replaceFirst("\\?.*", "").replaceFirst(".*[/\\\\]", "") + ":" + unparsed.getLineNumber();
            }
        }
        return null;
    }

    /** Whether the file or the database failed, rather than one record in it. */
    static boolean isOfTheSource(Throwable error) {
        List<Throwable> causes = CauseChain.rootFirst(error);
        return causes.stream().noneMatch(cause -> cause instanceof ParseException)
                && causes.stream()
                        .anyMatch(cause -> cause instanceof IOException
                                || cause instanceof SQLException
                                || cause instanceof DataAccessException
                                || cause instanceof NonTransientResourceException
                                || cause instanceof ReaderNotOpenException);
    }
}
