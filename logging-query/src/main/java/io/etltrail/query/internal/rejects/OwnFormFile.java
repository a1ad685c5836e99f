package io.etltrail.query.internal.rejects;

import io.etltrail.FileForm;
import io.etltrail.internal.Formulas;
import io.etltrail.internal.Text;
import io.etltrail.query.KeptInput;
import io.etltrail.query.MixedRejectsException;
import io.etltrail.query.RejectFile;
import io.etltrail.query.internal.rejects.RejectSelection.Reject;
import io.etltrail.query.internal.rejects.RejectSurvey.Group;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A reject file in the input's own format, which the job can load. Lines are not changed, so a possible formula only
 * causes a warning.
 */
public final class OwnFormFile implements RejectFile.Content {

    private static final int GROUPS_NAMED = 5;

    private final RejectSurvey survey;
    private final Group group;

    /** Null for items as JSON. */
    private final @Nullable FileForm form;

    public OwnFormFile(RejectSurvey survey) {
        List<Group> groups = survey.groups().stream()
                .filter(each -> each.first.input() != null)
                .toList();
        if (groups.size() > 1) {
            throw new MixedRejectsException(whyNotOneFile(groups));
        }
        this.survey = survey;
        group = groups.get(0);
        form = inputOf(group.first).file();
    }

    @Override
    public long records() {
        return survey.kept();
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = survey.warnings("that the file lacks");
        if (form == null) {
            warnings.add("The file is a JSON array, as these records are not single lines of a flat file.");
            return warnings;
        }
        if (form.header() == null) {
            warnings.add("The file lacks the header, which could not be read. Add it before the file is loaded.");
        }
        Pattern formula = Formulas.inLinesWith(form.delimiter());
        if (formula.matcher(Objects.toString(form.header(), "").replace(InputFields.BYTE_ORDER_MARK, ""))
                .find()) {
            warnings.add("A spreadsheet may run a cell of the header as a formula.");
        }
        long[] withFormula = {0};
        long[] undecodable = {0};
        long[] repeated = {0};
        Map<UUID, Integer> runsOfLines = new HashMap<>();
        survey.forEachIn(group, reject -> {
            UUID digest = UUID.nameUUIDFromBytes(lineOf(reject).getBytes(StandardCharsets.UTF_8));
            int run = reject.record().masterId();
            repeated[0] += runsOfLines.computeIfAbsent(digest, unused -> run) == run ? 0 : 1;
            withFormula[0] += formula.matcher(lineOf(reject)).find() ? 1 : 0;
            undecodable[0] += lineOf(reject).indexOf('\uFFFD') >= 0 ? 1 : 0;
        });
        if (repeated[0] > 0) {
            warnings.add(
                    "Lines that repeat one of another run: " + repeated[0]
                            + ". If it is the same record, as when a reject file failed again, delete the copy before loading.");
        }
        if (withFormula[0] > 0) {
            warnings.add("Records with a cell that a spreadsheet may run as a formula: " + withFormula[0]
                    + ". Open this file in a text editor, or write an .xlsx, whose cells are all text.");
        }
        if (undecodable[0] > 0) {
            warnings.add("Records with bytes that the job could not read as " + form.encoding() + ": " + undecodable[0]
                    + ". The file has a replacement character for those.");
        }
        return warnings;
    }

    @Override
    public String extension() {
        Matcher own = Pattern.compile("(?i)\\.(csv|tsv|tab|psv|dat|txt|jsonl|ndjson)$")
                .matcher(RejectSelection.fileName(group.first.record()));
        return form == null ? "json" : own.find() ? own.group(1) : form.delimiter() == null ? "txt" : "csv";
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        Writer text = new BufferedWriter(
                new OutputStreamWriter(out, form == null ? StandardCharsets.UTF_8 : form.encoding()));
        text.write(form == null ? "[" : Objects.toString(form.header(), ""));
        boolean[] isFirst = {true};
        try {
            survey.forEachIn(group, reject -> {
                try {
                    text.write(
                            form != null
                                    ? lineOf(reject) + form.lineSeparator()
                                    : (isFirst[0] ? "\n" : ",\n") + lineOf(reject));
                    isFirst[0] = false;
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        text.write(form == null ? "\n]\n" : "");
        text.flush();
    }

    /**
     * Removes a leading byte-order mark. In a file without a header, the job read that invisible mark as part of the
     * first record.
     */
    private static String lineOf(Reject reject) {
        String line = inputOf(reject).content();
        return line.startsWith(InputFields.BYTE_ORDER_MARK) ? line.substring(1) : line;
    }

    private static KeptInput inputOf(Reject reject) {
        return Objects.requireNonNull(reject.input());
    }

    /** Steps are named before jobs, since one job's unresolved records may have last failed in its repair jobs. */
    private static String whyNotOneFile(List<Group> groups) {
        List<String> steps = namesOf(groups, Reject::step);
        List<String> jobs = namesOf(groups, reject -> reject.record().job());
        if (steps.size() > 1) {
            return choose("several steps", steps, "step");
        }
        return jobs.size() > 1
                ? choose("several jobs", jobs, "job")
                : choose("inputs of different forms", namesOf(groups, OwnFormFile::sourceOrType), "source");
    }

    private static List<String> namesOf(List<Group> groups, Function<Reject, String> name) {
        return groups.stream().map(each -> name.apply(each.first)).distinct().toList();
    }

    private static String choose(String origin, List<String> names, String option) {
        return "These records come from " + origin + " (" + Text.firstFew(names, GROUPS_NAMED, name -> name)
                + "), and no one file of them would load. Choose a " + option
                + " or a cause, or take the .xlsx, which has a sheet for each.";
    }

    private static String sourceOrType(Reject reject) {
        KeptInput input = inputOf(reject);
        return Objects.toString(input.isLine() ? reject.record().source() : input.typeName(), "a file");
    }
}
