package io.etltrail.query.internal.rejects;

import io.etltrail.FileForm;
import io.etltrail.query.Gaps;
import io.etltrail.query.KeptInput;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.query.internal.rejects.RejectSelection.Reject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A first pass over the records, which finds out what a reject file would contain before any of it is written. */
public final class RejectSurvey {

    /** Records of one step that can share a file or a sheet. */
    static final class Group {
        final Reject first;
        final InputFields fields;
        long records;

        Group(Reject first) {
            this.first = first;
            fields = InputFields.of(first.input());
        }
    }

    private final RejectSelection selection;
    private final Map<List<Object>, Group> groups = new LinkedHashMap<>();
    private long kept;
    private long notKept;
    private long leftOut;

    private RejectSurvey(RejectSelection selection) {
        this.selection = selection;
    }

    public static RejectSurvey of(RejectSelection selection) {
        RejectSurvey survey = new RejectSurvey(selection);
        survey.leftOut = selection.forEach(survey::add);
        if (survey.kept == 0) {
            String why = survey.notKept == 0
                    ? "There is no such failed record, so there is no reject file."
                    : "There is no reject file, as the store has the input of none of the failed records ("
                            + survey.notKept + "). "
                            + survey.whyNotKept().orElse("A job keeps them if it has records.keep-failed=true.");
            throw new NotFoundException(why + survey.leftOut().map(" "::concat).orElse(""));
        }
        return survey;
    }

    Collection<Group> groups() {
        return groups.values();
    }

    long kept() {
        return kept;
    }

    long notKept() {
        return notKept;
    }

    void forEachIn(Group group, Consumer<Reject> action) {
        selection.forEach(reject -> {
            if (groups.get(keyOf(reject)) == group) {
                action.accept(reject);
            }
        });
    }

    /** The argument is the phrase that says what happens to the records whose input was not kept. */
    List<String> warnings(String withoutInput) {
        List<String> warnings = new ArrayList<>();
        if (notKept > 0) {
            warnings.add("Failed records " + withoutInput + ", as their input is not in the store: " + notKept + "."
                    + whyNotKept().map(" "::concat).orElse(""));
        }
        leftOut().ifPresent(warnings::add);
        RunInfo run = selection.filter().run();
        Gaps gaps = selection
                .store()
                .ask(queries -> run == null
                        ? queries.gaps().ofJob(selection.filter().job())
                        : queries.gaps().ofRuns(run));
        Phrases.incomplete(gaps).ifPresent(warnings::add);
        return warnings;
    }

    private Optional<String> leftOut() {
        return leftOut == 0
                ? Optional.empty()
                : Optional.of("Left out, unless they are included: " + leftOut
                        + " rolled back, which a restart reads again, or in doubt, which may be in the target.");
    }

    private Optional<String> whyNotKept() {
        Set<String> reasons = new LinkedHashSet<>();
        for (Group group : groups()) {
            if (group.first.input() == null) {
                reasons.addAll(selection
                        .store()
                        .ask(queries -> queries.inputs()
                                .reasons(group.first.record().original().detailId())));
            }
        }
        return reasons.isEmpty() ? Optional.empty() : Optional.of("Why: " + String.join("; ", reasons) + ".");
    }

    private void add(Reject reject) {
        Group group = groups.computeIfAbsent(keyOf(reject), key -> new Group(reject));
        group.records++;
        KeptInput input = reject.input();
        if (input == null) {
            notKept++;
        } else {
            kept++;
            group.fields.learn(input.content());
        }
    }

    private static List<Object> keyOf(Reject reject) {
        KeptInput input = reject.input();
        FileForm file = input == null ? null : input.file();
        Object form = input == null ? "" : file == null ? String.valueOf(input.typeName()) : essentialsOf(file);
        return List.of(reject.record().original().job(), reject.step(), form);
    }

    /**
     * Keeps only what matters for loading. Files that differ in line breaks, byte-order mark or a title above the
     * header can share a reject file.
     */
    private static FileForm essentialsOf(FileForm file) {
        String names = file.header() == null ? null : InputFields.lastLineOfHeader(file);
        return new FileForm(
                file.encoding(), names, "", file.delimiter(), file.quote(), file.fieldNames(), file.columns());
    }
}
