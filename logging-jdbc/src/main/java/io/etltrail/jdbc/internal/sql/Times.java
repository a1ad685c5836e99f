package io.etltrail.jdbc.internal.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** UTC times to and from columns that have no zone. They never pass through the JVM's zone. */
public final class Times {

    /** What SQLite's own date functions give, so that text order is time order. */
    private static final DateTimeFormatter TEXT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");

    private final boolean asText;

    // The records of a chunk share their few start times and their one end time.
    private final long[] recentMs = {-1, -1};
    private final Object[] recent = {"", ""};
    private int older;

    Times(Dialect dialect) {
        asText = dialect == Dialect.SQLITE;
    }

    public Object toDatabase(long epochMs) {
        int slot = recentMs[0] == epochMs ? 0 : recentMs[1] == epochMs ? 1 : -1;
        if (slot < 0) {
            slot = older;
            LocalDateTime utc = LocalDateTime.ofInstant(Instant.ofEpochMilli(epochMs), ZoneOffset.UTC);
            recent[slot] = asText ? TEXT.format(utc) : utc;
            recentMs[slot] = epochMs;
        }
        older = 1 - slot;
        return recent[slot];
    }

    @Nullable
    Instant read(ResultSet results, String column) throws SQLException {
        LocalDateTime utc;
        if (asText) {
            String text = results.getString(column);
            utc = text == null ? null : LocalDateTime.parse(text, TEXT);
        } else {
            utc = results.getObject(column, LocalDateTime.class);
        }
        return utc == null ? null : utc.toInstant(ZoneOffset.UTC);
    }
}
