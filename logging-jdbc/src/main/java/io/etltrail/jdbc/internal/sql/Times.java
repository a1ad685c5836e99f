package io.etltrail.jdbc.internal.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** UTC times to and from columns that have no zone. They never pass through the JVM's zone. */
public final class Times {

    /** What SQLite's own date functions give, so that text order is time order. */
    private static final DateTimeFormatter TEXT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");

    private static final int MOST_RECENT = 20_000;

    private final boolean storedAsText;
    private final boolean sentAsText;

    /** The many records of a batch share few times. */
    private final Map<Long, Object> recent = new HashMap<>();

    Times(Dialect dialect) {
        storedAsText = dialect == Dialect.SQLITE;
        // MariaDB's driver would search all its codecs for each LocalDateTime.
        sentAsText = storedAsText || dialect == Dialect.MARIADB;
    }

    public Object toDatabase(long epochMs) {
        if (recent.size() > MOST_RECENT) {
            recent.clear();
        }
        return recent.computeIfAbsent(epochMs, ms -> {
            LocalDateTime utc = LocalDateTime.ofInstant(Instant.ofEpochMilli(ms), ZoneOffset.UTC);
            return sentAsText ? TEXT.format(utc) : utc;
        });
    }

    @Nullable
    Instant read(ResultSet results, String column) throws SQLException {
        LocalDateTime utc;
        if (storedAsText) {
            String text = results.getString(column);
            utc = text == null ? null : LocalDateTime.parse(text, TEXT);
        } else {
            utc = results.getObject(column, LocalDateTime.class);
        }
        return utc == null ? null : utc.toInstant(ZoneOffset.UTC);
    }
}
