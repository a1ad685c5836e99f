package io.etltrail.internal.policy;

import static io.etltrail.internal.policy.SqlStates.CHECK;
import static io.etltrail.internal.policy.SqlStates.DUPLICATE;
import static io.etltrail.internal.policy.SqlStates.FOREIGN_KEY;
import static io.etltrail.internal.policy.SqlStates.OUT_OF_RANGE;
import static io.etltrail.internal.policy.SqlStates.SYNTAX;
import static io.etltrail.internal.policy.SqlStates.TOO_LONG;
import static io.etltrail.internal.policy.SqlStates.WRONG_TYPE;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * For each database, the error codes whose messages quote no values, and how to extract the names of objects from other
 * messages. A name is found by its position among the quotes, which is the same in every translation.
 */
@SuppressWarnings("ImmutableEnumChecker") // Its collections come from Set.of and List.of.
enum VendorCodes {
    /** Also MariaDB. */
    MYSQL(
            Set.of(
                    1021, 1036, 1040, 1044, 1045, 1046, 1048, 1049, 1050, 1051, 1052, 1054, 1060, 1061, 1071, 1114,
                    1118, 1136, 1142, 1143, 1146, 1153, 1205, 1206, 1213, 1216, 1217, 1226, 1227, 1242, 1263, 1264,
                    1265, 1267, 1290, 1305, 1317, 1364, 1365, 1370, 1406, 1451, 1452, 1792, 3819, 4025),
            new Kind(DUPLICATE, "[^']*+'.*'[^']++'([\\w.$-]++)'[^']*+$", 1062, 1586),
            new Kind(WRONG_TYPE, "[^']*+'.*'[^'`]++['`]++([\\w.$`]*\\w)['`]++[^'`\\d]++\\d[^'`]*+$", 1292, 1366),
            new Kind(OUT_OF_RANGE, null, 1690),
            new Kind(SYNTAX, null, 1064)),

    SQL_SERVER(
            Set.of(
                    207, 208, 213, 229, 230, 241, 242, 262, 297, 334, 515, 544, 547, 911, 916, 1088, 1105, 1205, 1222,
                    2714, 2760, 2812, 3609, 3906, 3930, 4060, 8114, 8115, 8134, 8152, 8169, 9002, 18452, 18456),
            new Kind(DUPLICATE, Kind.FIRST_TWO_NAMES, 2601, 2627),
            new Kind(TOO_LONG, Kind.FIRST_TWO_NAMES, 2628),
            new Kind(WRONG_TYPE, null, 245),
            new Kind(OUT_OF_RANGE, null, 220, 232, 244, 248),
            new Kind(SYNTAX, null, 102, 105, 156),
            // Babelfish's code for each error of PostgreSQL that it does not translate. Values come in quotes or as
            // digits.
            new Kind("error", "([A-Za-z_ ]*[A-Za-z_])", 33_557_097)),

    H2(
            Set.of(
                    21002, 23502, 23507, 42101, 42102, 42103, 42104, 42121, 42122, 50200, 57014, 90007, 90012, 90020,
                    90022, 90031, 90079, 90096, 90097, 90098, 90121),
            new Kind(DUPLICATE, Kind.START_OF_FIRST_QUOTE, 23505),
            new Kind(FOREIGN_KEY, Kind.START_OF_FIRST_QUOTE, 23503, 23506),
            new Kind(CHECK, "[^\"]*+\"(\\w++):", 23513),
            new Kind(TOO_LONG, Kind.START_OF_FIRST_QUOTE, 22001),
            new Kind(WRONG_TYPE, ".*\\((\\w++): \"\"(\\w++)\"\" [^\"']*+\"[^\"']*+$", 22018),
            new Kind(SYNTAX, null, 42000, 42001)),

    /**
     * SQLite has no translations, and quotes a statement or a value only in its general error, which has the code 1.
     */
    SQLITE(Set.of(), new Kind("error in the statement", null, 1)),

    OTHER(Set.of());

    private static final Pattern SQLITE_ABOUT_AN_OBJECT = Pattern.compile("\\[SQLITE_ERROR][^(]*+\\((?:no such \\w+: "
            + "|table \\S+ (?:has|already) |cannot (?:commit|rollback|start)|duplicate column name: )");

    private final Set<Integer> withoutValues;
    private final List<Kind> kinds;

    VendorCodes(Set<Integer> withoutValues, Kind... kinds) {
        this.withoutValues = withoutValues;
        this.kinds = List.of(kinds);
    }

    /** Finds the vendor from the exception's class, or from the class that threw it if the exception is a JDK type. */
    static VendorCodes of(SQLException error, MessageOrigin origin) {
        String type = error.getClass().getName();
        return switch (ApplicationCode.ownerOf(type.startsWith("java.") ? origin.thrower() : type)) {
            case "org.mariadb.", "com.mysql." -> MYSQL;
            case "com.microsoft." -> SQL_SERVER;
            case "org.h2." -> H2;
            case "org.sqlite." -> SQLITE;
            default -> OTHER;
        };
    }

    /** Whether the application's own trigger or procedure wrote the message. */
    boolean isRaisedByApplication(int code, String message) {
        return switch (this) {
            case MYSQL -> code == 1644;
            case SQL_SERVER -> code >= 50_000 && describe(code, message) == null;
            case SQLITE -> message.startsWith("[SQLITE_CONSTRAINT_TRIGGER]");
            case H2, OTHER -> false;
        };
    }

    boolean quotesNoValues(int code, String message) {
        return this == SQLITE
                ? code > 1 || SQLITE_ABOUT_AN_OBJECT.matcher(message).lookingAt()
                : withoutValues.contains(code);
    }

    /** The kind of error and the names in its message, or null if the code is not known. */
    @Nullable
    String describe(int code, String message) {
        for (Kind kind : kinds) {
            if (kind.codes().contains(code)) {
                return kind.words() + kind.namesIn(message);
            }
        }
        return null;
    }

    /**
     * A kind of error, with its description and its vendor codes.
     *
     * @param names matches a message from its start, with a group for each name
     */
    private record Kind(String words, @Nullable Pattern names, Set<Integer> codes) {

        /** A value is in parentheses or comes last, so names count only before the first parenthesis. */
        static final String FIRST_TWO_NAMES = "[^'\"(]*+['\"]([\\w.$#]++)['\"][^'\"(]++['\"]([\\w.$#]++)['\"]";

        /** H2's first quote names the index or column, up to the first closing parenthesis. The values follow that. */
        static final String START_OF_FIRST_QUOTE = "[^\"]*+\"([A-Za-z][\\w.: ]*+(?:(?<=\\w)\\([\\w, ]++\\))?)";

        Kind(String words, @Nullable String names, Integer... codes) {
            this(words, names == null ? null : Pattern.compile(names), Set.of(codes));
        }

        String namesIn(String message) {
            Matcher found = names == null ? null : names.matcher(message);
            if (found == null || !found.lookingAt()) {
                return "";
            }
            String all = found.groupCount() == 1 ? found.group(1) : found.group(1) + ", " + found.group(2);
            return " (" + all.replace("`", "") + ")";
        }
    }
}
