package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.SqlScanner;
import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.Syntax;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A scanned SQL text. It has a hash in place of the text, so that keeping it keeps none of the text's literals. */
record SqlText(long hash, Syntax syntax, List<SqlStatement> statements) {

    private static final int MAX_CACHED_TEXTS = 512;
    private static final int MAX_CACHED_LENGTH = 8_192;
    private static final Map<String, SqlText> PREPARED = new ConcurrentHashMap<>();

    /** Only prepared texts are remembered, since a plain statement's text seldom comes twice. */
    static SqlText of(String sql, Syntax syntax, boolean isPrepared) {
        boolean isCached = isPrepared && sql.length() <= MAX_CACHED_LENGTH;
        SqlText text = isCached ? PREPARED.get(sql) : null;
        if (text == null || text.syntax != syntax) {
            text = new SqlText(hash(sql), syntax, SqlScanner.scan(sql, syntax));
            if (isCached) {
                if (PREPARED.size() >= MAX_CACHED_TEXTS) {
                    PREPARED.clear();
                }
                PREPARED.put(sql, text);
            }
        }
        return text;
    }

    /** The 64-bit FNV-1a hash of the characters. */
    private static long hash(String sql) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < sql.length(); i++) {
            hash = (hash ^ sql.charAt(i)) * 0x100000001b3L;
        }
        return hash;
    }
}
