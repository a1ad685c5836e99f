package io.etltrail.cli.internal.insight;

import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.read.RecordInfo;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** Groups failed records whose errors differ only in the values that they quote. */
public final class Causes {

    private static final int MOST = 10_000;
    private static final int CHARS_COMPARED = 300;

    /** A word with a digit, what is in single quotes, and a value after a colon or an equals sign. */
    private static final Pattern VALUE =
            Pattern.compile("(?<![\\w.@-])[\\w.@-]*\\d[\\w.@-]*|(?<!\\w)'[^']*'|(?<=: )\"[^\"]*\"|(?<==)\\([^)]*\\)");

    private final Map<String, Cause> byId = new LinkedHashMap<>();
    private long records;
    private long ungrouped;

    /** A group, with its first record. */
    public record Cause(String id, long records, RecordInfo example) {}

    /** The same in every run, so that it can be in a link. */
    public static String idOf(RecordInfo record) {
        String error = record.error() == null ? "" : Text.start(Text.firstLine(record.error()), CHARS_COMPARED);
        String shape = record.outcome() + "\n" + record.phase() + "\n" + record.errorCode() + "\n"
                + VALUE.matcher(error).replaceAll("?");
        return UUID.nameUUIDFromBytes(shape.getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(24);
    }

    public void add(RecordInfo record) {
        records++;
        String id = idOf(record);
        if (byId.size() < MOST || byId.containsKey(id)) {
            byId.merge(id, new Cause(id, 1, record), (old, one) -> new Cause(id, old.records + 1, old.example));
        } else {
            ungrouped++;
        }
    }

    public long records() {
        return records;
    }

    /** The records that are in no group, because there were too many causes. */
    public long ungrouped() {
        return ungrouped;
    }

    /** The most frequent first. */
    public List<Cause> list() {
        return byId.values().stream()
                .sorted(Comparator.comparingLong(Cause::records).reversed())
                .toList();
    }
}
