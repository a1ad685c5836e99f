package io.etltrail.internal.policy;

import io.etltrail.internal.policy.PlainReason.Problem;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Explains why Spring Batch could not split a line into its fields, or convert one of them. */
public final class FieldErrors {

    private static final String TYPE_MISMATCH = "org.springframework.beans.TypeMismatchException";

    private static final Map<String, Class<?>> TYPE_BY_FIELD_SET_METHOD = Map.of(
            "readByte", byte.class,
            "readShort", short.class,
            "readInt", int.class,
            "readLong", long.class,
            "readFloat", float.class,
            "readDouble", double.class,
            "readBigDecimal", BigDecimal.class,
            "readChar", char.class,
            "readDate", Date.class);

    /**
     * The messages of a FieldSet and of the JDK for an unreadable value, which one of the groups captures. They are
     * never translated.
     */
    private static final Pattern UNREADABLE = Pattern.compile("(?s)Unparseable number: (.*)|Unparseable date: \"(.*)\""
            + "|For input string: \"(.*)\"|Value out of range. Value:\"(.*)\" Radix:10"
            + "|Cannot convert field value '(.*)' to char\\.");

    private static final String NAME_LABEL = ", name: [";
    private static final Pattern NAME = Pattern.compile(", name: \\[([^\\[\\]]+)]\\z");
    private static final Pattern DATE_FORMAT = Pattern.compile("(?<=\"), format: \\[([^\\[\\]]+)]\\z");

    /** For each error, the fields of the line that caused it, by name. An entry goes when its error is collected. */
    private static final Map<Throwable, Map<String, String>> FIELDS = Collections.synchronizedMap(new WeakHashMap<>());

    private FieldErrors() {}

    public static void noteFields(Throwable error, Map<String, String> fields) {
        FIELDS.put(error, fields);
    }

    static @Nullable PlainReason reason(List<Throwable> rootFirst) {
        for (int i = 0; i < rootFirst.size(); i++) {
            Throwable error = rootFirst.get(i);
            boolean isMismatch = ErrorGetters.isA(error, TYPE_MISMATCH);
            Problem problem = isMismatch ? ofMismatch(error, rootFirst) : ofFlatFile(error, rootFirst);
            if (problem != null) {
                // If the application's own converter threw, its message is the better reason.
                boolean isOwn = rootFirst.subList(0, i).stream()
                        .anyMatch(cause -> MessageOrigin.of(cause).isApplication());
                return isOwn ? null : new PlainReason(List.of(problem), i + 1);
            }
        }
        return null;
    }

    static String cannotBeReadAs(Class<?> type) {
        String name = type.getSimpleName();
        return "cannot be read as "
                + switch (name) {
                    case "byte", "Byte", "short", "Short", "int", "Integer", "long", "Long" ->
                        "a whole number (" + name + ")";
                    case "float", "Float", "double", "Double", "BigDecimal" -> "a number";
                    case "BigInteger" -> "a whole number";
                    case "boolean", "Boolean" -> "true or false";
                    case "char", "Character" -> "one character";
                    case "Date", "LocalDate" -> "a date";
                    default -> name;
                };
    }

    /**
     * Spring also throws this error for a misconfigured bean, so it counts only when a FieldSetMapper is on the stack.
     */
    private static @Nullable Problem ofMismatch(Throwable error, List<Throwable> chain) {
        boolean isOfAField = MessageOrigin.of(error).libraryFrames().stream()
                .anyMatch(frame -> frame.getClassName().endsWith("FieldSetMapper"));
        return isOfAField && ErrorGetters.call(error, "getRequiredType") instanceof Class<?> type
                ? unnamed(Objects.toString(ErrorGetters.call(error, "getValue"), ""), cannotBeReadAs(type), chain)
                : null;
    }

    private static @Nullable Problem ofFlatFile(Throwable error, List<Throwable> chain) {
        return switch (error.getClass().getSimpleName()) {
            case "IncorrectTokenCountException" -> ofCount(error, "Count", "fields");
            case "IncorrectLineLengthException" -> ofCount(error, "Length", "characters");
            case "NumberFormatException", "IllegalArgumentException" -> ofFieldSet(error, chain);
            default -> null;
        };
    }

    private static @Nullable Problem ofCount(Throwable error, String property, String unit) {
        return ErrorGetters.call(error, "getExpected" + property) instanceof Integer expected
                        && ErrorGetters.call(error, "getActual" + property) instanceof Integer actual
                ? new Problem("", "expected " + expected + " " + unit + ", found " + actual)
                : null;
    }

    private static @Nullable Problem ofFieldSet(Throwable error, List<Throwable> chain) {
        Class<?> type = typeAskedOfFieldSet(error);
        if (type == null) {
            return null;
        }
        String message = String.valueOf(error.getMessage());
        // A FieldSet appends the field's name only for these two types. For other types, such an ending is part of the
        // value.
        Matcher name = NAME.matcher(message);
        boolean isNamed = (type == BigDecimal.class || type == Date.class)
                && !lineOf(chain).contains(NAME_LABEL)
                && name.find();
        message = isNamed ? message.substring(0, name.start()) : message;
        Matcher format = DATE_FORMAT.matcher(message);
        boolean hasFormat = type == Date.class && format.find();
        Matcher unreadable = UNREADABLE.matcher(hasFormat ? message.substring(0, format.start()) : message);
        if (!unreadable.matches()) {
            return null; // Another error, such as an unknown column name.
        }
        String text = cannotBeReadAs(type) + (hasFormat ? " (" + format.group(1) + ")" : "");
        return isNamed ? new Problem(name.group(1), text) : unnamed(unreadable.replaceFirst("$1$2$3$4$5"), text, chain);
    }

    private static @Nullable Class<?> typeAskedOfFieldSet(Throwable error) {
        return MessageOrigin.of(error).libraryFrames().stream()
                .filter(frame -> frame.getClassName().endsWith(".file.transform.DefaultFieldSet"))
                .map(frame -> TYPE_BY_FIELD_SET_METHOD.get(frame.getMethodName()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /**
     * For an error that does not name its field. Finds the field by its value, provided that exactly one field has that
     * value.
     */
    private static Problem unnamed(String value, String text, List<Throwable> chain) {
        List<String> names = chain.stream()
                .flatMap(error -> FIELDS.getOrDefault(error, Map.of()).entrySet().stream())
                .filter(field -> field.getValue().strip().equals(value.strip()))
                .map(Map.Entry::getKey)
                .toList();
        if (names.size() == 1) {
            return new Problem(names.get(0), text);
        }
        String line = lineOf(chain);
        List<Integer> places = new ArrayList<>();
        for (char delimiter : ",;\t|".toCharArray()) {
            List<String> fields = split(line, delimiter);
            for (int i = 0; i < fields.size() && fields.size() > 1; i++) {
                if (fields.get(i).equals(value.strip())) {
                    places.add(i + 1);
                }
            }
        }
        boolean isCertain = places.size() == 1 && !line.contains("||"); // Two bars may be one delimiter.
        return isCertain ? new Problem("field " + places.get(0), text) : new Problem("", "a field " + text);
    }

    private static List<String> split(String line, char delimiter) {
        List<String> fields = new ArrayList<>();
        boolean inQuotes = false;
        int start = 0;
        for (int i = 0; i <= line.length(); i++) {
            if (i == line.length() || (line.charAt(i) == delimiter && !inQuotes)) {
                fields.add(line.substring(start, i).replace("\"", "").strip());
                start = i + 1;
            } else if (line.charAt(i) == '"') {
                inQuotes = !inQuotes;
            }
        }
        return fields;
    }

    /** The line that a flat file's reader failed on, or empty. */
    private static String lineOf(List<Throwable> chain) {
        for (Throwable error : chain) {
            if (ErrorGetters.call(error, "getInput") instanceof String line) {
                return line;
            }
        }
        return "";
    }
}
