package io.etltrail.jdbc.internal.sql;

import io.etltrail.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The columns that we write in a table that the user may have created. It compares them with the table as it really is.
 */
public record AdoptedTable(String name, List<Written> written) {

    private static final Pattern CHARS = Pattern.compile("\\$\\{chars:(\\d+)}");

    /** The two tables of the store. */
    public static final List<AdoptedTable> CLASSIC = List.of(
            classic("ProcessLogMaster", new Written("process_master_name", "${chars:100}", true)),
            classic(
                    "ProcessLogDetail",
                    new Written("process_detail_name", "${chars:100}", true),
                    new Written("process_log_master_id", "int", true)));

    /**
     * A column that we write.
     *
     * @param type the type that we would give it, as a template
     * @param neverNull whether we always have a value for it
     */
    public record Written(String column, String type, boolean neverNull) {}

    private static AdoptedTable classic(String name, Written... own) {
        List<Written> written = new ArrayList<>(List.of(own));
        written.add(new Written("datetime_start", "${classicTime}", true));
        written.add(new Written("datetime_end", "${classicTime}", false));
        written.add(new Written("complete", "${tiny}", true));
        written.add(new Written("success", "${tiny}", false));
        written.add(new Written("error_description", "${text}", false));
        for (String number : List.of("elapsed_ms", "rows_inserted", "rows_updated", "rows_deleted")) {
            written.add(new Written(number, "int", false));
        }
        return new AdoptedTable(name, written);
    }

    /** The columns that need a value in each row, and that we do not write. */
    public List<String> unfilledColumns(Session session) {
        return session.list("${requiredColumns:" + name + "}", row -> row.text("column_name")).stream()
                .filter(column ->
                        written.stream().noneMatch(ours -> ours.column().equalsIgnoreCase(column)))
                .toList();
    }

    /** The columns that are NOT NULL although we sometimes have no value for them. */
    public List<String> columnsThatRefuseNull(Session session) {
        return written.stream()
                .filter(ours -> !ours.neverNull())
                .map(Written::column)
                .filter(column -> session.columns(name)
                        .find(column)
                        .filter(found -> !found.takesNull())
                        .isPresent())
                .toList();
    }

    public List<String> missingColumns(Session session) {
        return written.stream()
                .map(Written::column)
                .filter(column -> session.columns(name).find(column).isEmpty())
                .toList();
    }

    /** The columns that are narrower than in our own DDL. */
    public List<String> narrowColumns(Session session) {
        return written.stream()
                .filter(ours -> session.columns(name)
                        .find(ours.column())
                        .filter(found -> isNarrower(found, ours.type()))
                        .isPresent())
                .map(Written::column)
                .toList();
    }

    private static boolean isNarrower(Columns.Column found, String ourType) {
        Matcher chars = CHARS.matcher(ourType);
        if (chars.matches()) {
            return found.chars() < Integer.parseInt(chars.group(1));
        }
        return ourType.equals("${text}")
                ? found.chars() < Text.MESSAGE_LIMIT
                : ourType.equals("int") && found.largest() < Integer.MAX_VALUE;
    }
}
