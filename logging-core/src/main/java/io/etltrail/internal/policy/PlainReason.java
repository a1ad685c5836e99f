package io.etltrail.internal.policy;

import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Why a record is invalid, in a few words and without its values, such as "amount: must be greater than 0".
 *
 * @param replaces how many exceptions, counted from the root cause, have a message that this reason replaces
 */
record PlainReason(List<Problem> problems, int replaces) {

    private static final int MOST_PROBLEMS = 10;

    /** @param field empty if the problem is with the whole record, or if the field is not known */
    record Problem(String field, String text) {}

    /** Null unless the error is one of validation or of a field's conversion. */
    static @Nullable PlainReason of(List<Throwable> rootFirst) {
        try {
            PlainReason invalid = ValidationErrors.reason(rootFirst);
            return invalid != null ? invalid : FieldErrors.reason(rootFirst);
        } catch (RuntimeException | LinkageError unreadable) {
            return null; // The error is then logged like any other.
        }
    }

    /**
     * Joins the problems into one line. The mask is applied without the field's name, or it would treat "must" in
     * "password: must not be blank" as a secret.
     */
    String text(UnaryOperator<String> mask) {
        List<Problem> sorted = problems.stream()
                .distinct()
                .sorted(Comparator.comparing(Problem::field).thenComparing(Problem::text))
                .toList();
        String more = sorted.size() > MOST_PROBLEMS ? "; and " + (sorted.size() - MOST_PROBLEMS) + " more" : "";
        return sorted.stream()
                .limit(MOST_PROBLEMS)
                .map(each -> (each.field().isEmpty() ? "" : each.field() + ": ") + mask.apply(each.text()))
                .collect(Collectors.joining("; ", "", more));
    }
}
