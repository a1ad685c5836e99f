package io.etltrail.jdbc.internal.sql;

import static java.util.Map.entry;

import io.etltrail.internal.Text;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes text fit the encoding of a database. A character that the database cannot store is written as a JSON escape, so
 * JSON stays valid and keeps its meaning. Other text is not changed.
 */
public final class Encoding {

    static final Encoding UNICODE = new Encoding(StandardCharsets.UTF_8, false);

    /** The width of the narrowest column for a key or a name, which is that of a watermark's name. */
    private static final int ESCAPED_NAME_LIMIT = 200;

    private static final int DIGEST_LENGTH = 17;
    private static final Pattern ESCAPE = Pattern.compile("\\\\u([0-9a-f]{4})");

    /** The PostgreSQL server encodings whose Java names cannot be derived by the rule in {@link #named}. */
    private static final Map<String, String> CHARSETS = Map.ofEntries(
            entry("LATIN6", "ISO-8859-10"),
            entry("LATIN7", "ISO-8859-13"),
            entry("LATIN8", "ISO-8859-14"),
            entry("LATIN9", "ISO-8859-15"),
            entry("LATIN10", "ISO-8859-16"),
            entry("KOI8R", "KOI8-R"),
            entry("KOI8U", "KOI8-U"),
            entry("WIN866", "IBM866"),
            entry("EUC_JIS_2004", "EUC-JP"));

    private final Charset charset;
    private final boolean countsBytes;
    private final Map<Integer, Boolean> storable = new HashMap<>();

    private Encoding(Charset charset, boolean countsBytes) {
        this.charset = charset;
        this.countsBytes = countsBytes;
    }

    /** The encoding that every database can store. */
    public static Encoding ascii() {
        return new Encoding(StandardCharsets.US_ASCII, false);
    }

    /** The encoding that PostgreSQL calls by this name. */
    static Encoding named(String name) {
        if (name.equals("UTF8")) {
            return UNICODE;
        }
        if (name.equals("SQL_ASCII")) {
            // SQL_ASCII stores any bytes, and its column widths count bytes instead of characters.
            return new Encoding(StandardCharsets.UTF_8, true);
        }
        String charset =
                CHARSETS.getOrDefault(name, name.replace("WIN", "windows-").replace("ISO_8859_", "ISO-8859-"));
        return Charset.isSupported(charset) ? new Encoding(Charset.forName(charset), false) : ascii();
    }

    public String text(FreeText prose) {
        String text = prose.text();
        if (!countsBytes) {
            return cut(isUnicode() ? text : escape(text, this::canStore), prose.limit());
        }
        return bytes(text) <= prose.limit() ? text : cut(escape(text, Encoding::isAscii), prose.limit());
    }

    /**
     * Encodes a key or a name, in the same way for an insert as for a search. If it has to be escaped, a digest of the
     * original is appended, which keeps it unique even if it must also be cut.
     */
    public String name(String name) {
        boolean fits = countsBytes
                ? name.length() > Text.KEY_LIMIT || bytes(name) <= Text.KEY_LIMIT
                : isUnicode() || name.codePoints().allMatch(this::canStore);
        if (fits) {
            return name;
        }
        String escaped = escape(name, point -> point != '\\' && (countsBytes ? isAscii(point) : canStore(point)));
        return cut(escaped, ESCAPED_NAME_LIMIT - DIGEST_LENGTH) + digest(name);
    }

    /**
     * A character that sorts after the usual characters of a key and needs no escape. It is the upper bound of a prefix
     * search.
     */
    public String lastCharacter() {
        return Character.toString(isUnicode() ? Character.MAX_CODE_POINT : 0x7F);
    }

    /** Whether a name reads back as it was given. */
    public boolean keepsWhole(String name) {
        String stored = name(name);
        return stored.equals(name) || original(stored).equals(name);
    }

    /** Reverses {@link #name}, unless the name had to be cut. Any other text is returned as it is. */
    static String original(String stored) {
        int end = stored.length() - DIGEST_LENGTH;
        if (end <= 0 || stored.charAt(end) != '#') {
            return stored;
        }
        String name = ESCAPE.matcher(stored.substring(0, end))
                .replaceAll(escape ->
                        Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
        return name.length() < end && stored.endsWith(digest(name)) ? name : stored;
    }

    private boolean isUnicode() {
        return charset.equals(StandardCharsets.UTF_8);
    }

    private boolean canStore(int codePoint) {
        return isAscii(codePoint)
                || storable.computeIfAbsent(codePoint, point -> {
                    String character = Character.toString(point);
                    return new String(character.getBytes(charset), charset).equals(character);
                });
    }

    private static boolean isAscii(int codePoint) {
        return codePoint < 0x80;
    }

    private static String escape(String text, IntPredicate kept) {
        StringBuilder escaped = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            if (kept.test(point)) {
                escaped.appendCodePoint(point);
            } else {
                for (char unit : Character.toChars(point)) {
                    escaped.append("\\u").append(HexFormat.of().toHexDigits(unit));
                }
            }
        });
        return escaped.toString();
    }

    private static String cut(String text, int limit) {
        return text.length() <= limit ? text : Text.fit(text, limit);
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    private static String digest(String name) {
        UUID digest = UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
        return "#" + HexFormat.of().toHexDigits(digest.getMostSignificantBits() ^ digest.getLeastSignificantBits());
    }
}
