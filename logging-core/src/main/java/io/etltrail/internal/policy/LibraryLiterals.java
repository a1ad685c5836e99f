package io.etltrail.internal.policy;

import io.etltrail.internal.Text;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the parts of a message that are string literals in the library that threw it, since those cannot have come from
 * a row. The text between them is dropped, unless it is known to be a position, such as a line number, or a name in the
 * code. This needs no list of any library's messages, and a translated message simply keeps less.
 */
final class LibraryLiterals {

    /** Only the top frames are searched, since a message is built close to where it is thrown. */
    private static final int FRAMES_SEARCHED = 10;

    private static final int CHARS_SEARCHED = 4_000;
    private static final int LONGEST_LABEL = 30;
    private static final Pattern ONLY_PUNCTUATION = Pattern.compile("[\\s'\"`()\\[\\],.:;=]{1,4}");
    private static final Pattern OPENING = Pattern.compile("[.,:;#]?\\s?['\"`]?");
    private static final Pattern CLOSING = Pattern.compile("(?=[^\\w])(['\"`)\\]]?)([:,;]?\\s['\"`\\[]?|)\\z");

    /** The placeholders of String.format, MessageFormat and the compiler's string concatenation. */
    private static final Pattern PLACEHOLDER = Pattern.compile("%[\\d$.,-]*[a-zA-Z]|\\{\\d*}|[\\x01\\x02]");

    /** Values that are kept when they directly follow a literal that ends in their label, such as the 7 in "line 7". */
    private static final List<LabelledValue> LABELLED_VALUES = List.of(
            new LabelledValue(
                    "line|column|index|position|length|batch entry|(?:response|status|error) ?code|SQL error",
                    "\\d{1,10}\\b"),
            new LabelledValue(
                    "required keys|optional or required", "\\[[\\w., -]+]"), // The names of a job's parameters.
            new LabelledValue("SQL ?state", "(?:[0-9A-Z]{5}|null)\\b"),
            new LabelledValue("type", "`?(?:int|long|short|byte|double|float|boolean|char)\\b"),
            new LabelledValue("row,col]", "\\d+,\\d+"),
            new LabelledValue(
                    "field|property|column|table|constraint|bean with name|bean named|, name|transient value",
                    "[\"'`]?[A-Za-z_][\\w.$]*"),
            new LabelledValue("for URL|request for", "https?://[\\w.-]+(?::\\d+)?(?![^/]*@)"));

    /** Phrases that are always kept. The search for literals misses them, because their class is not on the stack. */
    private static final List<KnownPhrase> KNOWN_PHRASES = List.of(
            new KnownPhrase("file [", "file \\[[^]\n]{1,500}]"),
            new KnownPhrase("class path resource [", "class path resource \\[[^]\n]{1,500}]"),
            new KnownPhrase("URL [file:", "URL \\[[^]\n]{1,500}]"),
            new KnownPhrase("line: ", "line: \\d+, column: \\d+"),
            new KnownPhrase("expected ", "expected \\d+ actual \\d+"),
            new KnownPhrase("Field error in object ", "Field error in object '\\w+' on field '[\\w.]+'"),
            new KnownPhrase("]; codes [", "]; codes \\[[\\w.]+"),
            new KnownPhrase("PreparedStatementCallback", "PreparedStatementCallback"),
            new KnownPhrase("StatementCallback", "StatementCallback"),
            new KnownPhrase("insert into ", "insert into [\\w.\"`]+"),
            new KnownPhrase("INSERT INTO ", "INSERT INTO [\\w.\"`]+"));

    /** A class, with the property that Jackson may name after it. */
    private static final Pattern CLASS_NAME =
            Pattern.compile("(?<![\\w.])(?:[a-z]\\w*+\\.){1,20}+[A-Z][\\w$]*+(?:\\[\"\\w+\"])?");

    private static final Map<String, Literals> literalsByClass = new ConcurrentHashMap<>();

    private final String message;
    private final BitSet kept = new BitSet();

    private LibraryLiterals(String message) {
        this.message = message;
    }

    /** Returns the safe part of the message. The error is null if the message is a line that the library has logged. */
    static String of(@Nullable Throwable error, String message, MessageOrigin origin) {
        LibraryLiterals words = new LibraryLiterals(Text.start(message, CHARS_SEARCHED));
        for (String className : classesToSearch(error, origin)) {
            Literals literals = literalsByClass.computeIfAbsent(className, Literals::of);
            if (literals.whole().contains(message)) {
                return message;
            }
            literals.phrases().forEach(words::keepPhrase);
        }
        words.keepLabelledValues();
        words.keepKnownPhrases();
        return words.keptText();
    }

    private static Set<String> classesToSearch(@Nullable Throwable error, MessageOrigin origin) {
        Set<String> names = new LinkedHashSet<>();
        origin.libraryFrames().stream().limit(FRAMES_SEARCHED).forEach(frame -> names.add(frame.getClassName()));
        for (Class<?> type = error == null ? Throwable.class : error.getClass();
                type != Throwable.class;
                type = type.getSuperclass()) {
            names.add(type.getName());
        }
        return names;
    }

    private void keepPhrase(String phrase) {
        for (int at = message.indexOf(phrase); at >= 0; at = message.indexOf(phrase, at + phrase.length())) {
            if (!splitsAWord(at) && !splitsAWord(at + phrase.length())) {
                kept.set(at, at + phrase.length());
            }
        }
    }

    private boolean splitsAWord(int at) {
        return at > 0
                && at < message.length()
                && Character.isLetterOrDigit(message.charAt(at - 1))
                && Character.isLetterOrDigit(message.charAt(at));
    }

    private void keepLabelledValues() {
        BitSet literal = (BitSet) kept.clone();
        for (int start = literal.nextSetBit(0); start >= 0; ) {
            int end = literal.nextClearBit(start);
            for (LabelledValue value : LABELLED_VALUES) {
                Matcher content = value.content().matcher(message).region(end, message.length());
                if (content.lookingAt() && value.followsLabel(message, Math.max(start, end - LONGEST_LABEL), end)) {
                    kept.set(end, content.end());
                }
            }
            start = literal.nextSetBit(end);
        }
    }

    private void keepKnownPhrases() {
        for (KnownPhrase phrase : KNOWN_PHRASES) {
            for (int at = message.indexOf(phrase.start()); at >= 0; at = message.indexOf(phrase.start(), at + 1)) {
                Matcher match = phrase.pattern().matcher(message).region(at, message.length());
                if (match.lookingAt()) {
                    kept.set(at, match.end());
                }
            }
        }
        for (Matcher name = CLASS_NAME.matcher(message); name.find(); ) {
            if (ApplicationCode.isInKnownPackage(name.group())) {
                kept.set(name.start(), name.end());
            }
        }
    }

    private String keptText() {
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (int start = kept.nextClearBit(0); start < message.length(); start = kept.nextClearBit(copied)) {
            text.append(message, copied, start);
            copied = kept.nextSetBit(start) < 0 ? message.length() : kept.nextSetBit(start);
            text.append(replacement(message.substring(start, copied), text));
        }
        return text.append(message, copied, message.length()).toString().replace("[[row data]]", RowData.DROPPED);
    }

    /** Returns the "[row data]" marker, with enough of the dropped text's punctuation to keep the sentence readable. */
    private static String replacement(String dropped, CharSequence before) {
        if (ONLY_PUNCTUATION.matcher(dropped).matches()) {
            return dropped;
        }
        Matcher opening = OPENING.matcher(dropped);
        String start = opening.lookingAt() ? opening.group() : "";
        Matcher closing =
                CLOSING.matcher(dropped).region(Math.max(start.length(), dropped.length() - 4), dropped.length());
        if (!closing.find()) {
            return start + RowData.DROPPED;
        }
        String last = closing.group(1);
        return start + RowData.DROPPED + (closes(last, before + start) ? last : "") + closing.group(2);
    }

    private static boolean closes(String last, String before) {
        return switch (last) {
            case "'", "\"", "`" -> before.endsWith(last);
            case ")" -> count(before, '(') > count(before, ')');
            case "]" -> count(before, '[') > count(before, ']');
            default -> false;
        };
    }

    private static long count(String text, char sought) {
        return text.chars().filter(each -> each == sought).count();
    }

    /**
     * The string literals of one class.
     *
     * @param phrases their parts between placeholders, without single words, which a value could equal by chance
     */
    private record Literals(Set<String> whole, List<String> phrases) {

        static Literals of(String className) {
            List<String> literals = ClassFiles.literals(className);
            return new Literals(
                    Set.copyOf(literals),
                    literals.stream()
                            .flatMap(literal -> Stream.of(PLACEHOLDER.split(literal)))
                            .filter(part -> part.contains(" ") && part.chars().anyMatch(Character::isLetter))
                            .distinct()
                            .toList());
        }
    }

    private record LabelledValue(Pattern label, Pattern content) {

        LabelledValue(String labels, String content) {
            this(Pattern.compile("(?i)(?<![a-z])(?:" + labels + ")[ :='\"`\\[]{1,4}$"), Pattern.compile(content));
        }

        boolean followsLabel(String message, int from, int to) {
            return label.matcher(message).region(from, to).find();
        }
    }

    private record KnownPhrase(String start, Pattern pattern) {

        KnownPhrase(String start, String regex) {
            this(start, Pattern.compile(regex));
        }
    }
}
