package io.etltrail.query.internal.rejects;

import io.etltrail.internal.Text;
import io.etltrail.query.KeptInput;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RejectFile;
import io.etltrail.query.internal.rejects.RejectSelection.Reject;
import io.etltrail.query.internal.rejects.RejectSurvey.Group;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * A workbook with a sheet for each step and input format. It is streamed, and every cell is text, so none can be a
 * formula.
 */
public final class RejectWorkbook implements RejectFile.Content {

    private static final List<String> AFTER_THE_FIELDS = List.of("Reason", "Outcome", "Key", "File", "Line");

    // Excel's limits.
    private static final int MOST_ROWS = 1_048_576;
    private static final int MOST_FIELDS = 16_384 - AFTER_THE_FIELDS.size();
    private static final int MOST_CHARS = 32_767;
    private static final int MOST_CHARS_OF_A_NAME = 31;

    private static final int ROWS_IN_MEMORY = 200;
    private static final Pattern NOT_IN_XML = Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]");

    /** Excel would read {@code _x0041_} as an A. */
    private static final Pattern LIKE_AN_ESCAPE = Pattern.compile("_(?=x\\p{XDigit}{4}_)");

    private final RejectSurvey survey;

    public RejectWorkbook(RejectSurvey survey) {
        this.survey = survey;
    }

    @Override
    public long records() {
        return survey.kept() + survey.notKept();
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = survey.warnings("that have only their reason");
        if (survey.groups().stream().anyMatch(group -> group.fields.names().size() > MOST_FIELDS)) {
            warnings.add("Excel has columns for only the first " + MOST_FIELDS + " fields of a record.");
        }
        return warnings;
    }

    @Override
    public String extension() {
        return "xlsx";
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        Workbook book = new Workbook(out, "EtlTrail", null);
        Set<String> sheetNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        sheetNames.add("History"); // Excel reserves this name.
        try {
            for (Group group : survey.groups()) {
                Sheets sheets = new Sheets(book, group, sheetNames);
                survey.forEachIn(group, sheets::add);
                sheets.sheet.finish();
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        book.finish();
    }

    private static String cell(String text) {
        String valid = Text.fit(NOT_IN_XML.matcher(text).replaceAll("\uFFFD"), MOST_CHARS);
        return LIKE_AN_ESCAPE.matcher(valid).replaceAll("_x005F_");
    }

    /** One group's sheet, and further ones when that is full. */
    private static final class Sheets {
        private final Workbook book;
        private final Group group;
        private final Set<String> takenNames;
        private final List<String> names;
        private Worksheet sheet;
        private int row;

        Sheets(Workbook book, Group group, Set<String> takenNames) {
            this.book = book;
            this.group = group;
            this.takenNames = takenNames;
            names = group.fields.names().stream().limit(MOST_FIELDS).toList();
            startSheet();
        }

        void add(Reject reject) {
            try {
                if (row == MOST_ROWS) {
                    sheet.finish();
                    startSheet();
                } else if (row % ROWS_IN_MEMORY == 0) {
                    sheet.flush();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            RecordInfo record = reject.record();
            KeptInput input = reject.input();
            write(
                    input == null ? List.of() : group.fields.valuesOf(input.content()),
                    List.of(
                            Text.firstLine(Objects.toString(record.error(), "")),
                            record.outcome().name(),
                            Objects.toString(record.key(), ""),
                            Objects.toString(record.source(), ""),
                            Objects.toString(record.sourceLine(), "")));
        }

        private void startSheet() {
            sheet = book.newWorksheet(newName());
            sheet.freezePane(0, 1);
            for (int column = 0; column < names.size() + AFTER_THE_FIELDS.size(); column++) {
                sheet.width(column, column == names.size() ? 50 : 16);
            }
            row = 0;
            write(names, AFTER_THE_FIELDS);
        }

        /** Writes a row. The format "@" keeps a cell as text when somebody edits it. */
        private void write(List<String> fields, List<String> rest) {
            for (int column = 0; column < names.size() + rest.size(); column++) {
                String text = column >= names.size()
                        ? rest.get(column - names.size())
                        : column < fields.size() ? fields.get(column) : "";
                sheet.inlineString(row, column, cell(text));
            }
            var style = sheet.range(row, 0, row, names.size() + rest.size() - 1)
                    .style()
                    .format("@");
            (row == 0 ? style.bold() : style).set();
            row++;
        }

        private String newName() {
            String step = group.first.step().replaceAll("[^\\p{L}\\p{N} ._-]", "-");
            String kept = group.first.input() == null ? " (no input)" : "";
            for (int number = 1; ; number++) {
                String end = kept + (number == 1 ? "" : " " + number);
                String name = Text.start(step.isBlank() ? "Rejects" : step, MOST_CHARS_OF_A_NAME - end.length()) + end;
                if (takenNames.add(name)) {
                    return name;
                }
            }
        }
    }
}
