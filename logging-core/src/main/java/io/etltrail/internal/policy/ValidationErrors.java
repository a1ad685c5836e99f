package io.etltrail.internal.policy;

import io.etltrail.internal.policy.PlainReason.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the problems out of Bean Validation's ConstraintViolationException and Spring's BindException. */
final class ValidationErrors {

    private static final String BIND_EXCEPTION = "org.springframework.validation.BindException";
    private static final String VIOLATION_EXCEPTION = "jakarta.validation.ConstraintViolationException";

    /**
     * Matches a property path from its first index or map key to its last. A key is row data, and may contain brackets
     * itself.
     */
    private static final Pattern KEYS = Pattern.compile("(?s)\\[.*]");

    private ValidationErrors() {}

    static @Nullable PlainReason reason(List<Throwable> rootFirst) {
        Throwable root = rootFirst.get(0);
        if (ErrorGetters.isA(root, VIOLATION_EXCEPTION)) {
            return ofViolations(root);
        }
        if (!ErrorGetters.isA(root, BIND_EXCEPTION)) {
            return null;
        }
        List<Problem> problems = ErrorGetters.list(root, "getAllErrors").stream()
                .map(ValidationErrors::ofSpringError)
                .toList();
        // Batch's wrapper lists the item and all the errors once more.
        boolean isRepeated = rootFirst.size() > 1
                && MessageOrigin.of(rootFirst.get(1)).thrower().endsWith(".item.validator.SpringValidator");
        return problems.isEmpty() ? null : new PlainReason(problems, isRepeated ? 2 : 1);
    }

    private static @Nullable PlainReason ofViolations(Throwable error) {
        List<Object> violations = ErrorGetters.list(error, "getConstraintViolations");
        if (violations.isEmpty()) {
            return null;
        }
        // The application may have given the exception a message of its own.
        String message = String.valueOf(error.getMessage());
        boolean listsThem = violations.stream().anyMatch(each -> message.contains(text(each, "getMessage")));
        return new PlainReason(
                violations.stream().map(ValidationErrors::ofViolation).toList(), listsThem ? 1 : 0);
    }

    private static Problem ofViolation(Object violation) {
        List<String> names = new ArrayList<>();
        for (Object node : ErrorGetters.list(violation, "getPropertyPath")) {
            String name = text(node, "getName");
            if (!name.isEmpty() && !name.startsWith("<")) { // Such as "<list element>".
                names.add(name);
            }
        }
        return new Problem(String.join(".", names), ConstraintMessage.of(violation));
    }

    private static Problem ofSpringError(Object error) {
        Object source = ErrorGetters.unwrap(error);
        if (source != null && ErrorGetters.call(source, "getConstraintDescriptor") != null) {
            return ofViolation(source);
        }
        String field = KEYS.matcher(text(error, "getField")).replaceFirst("");
        Object value = ErrorGetters.call(error, "getRejectedValue");
        if (source instanceof Throwable failure) {
            return new Problem(field, ofBindingFailure(failure, value));
        }
        // Spring's copy of a violation has its interpolated message, and loses the violation when it is serialized.
        boolean isFromLibrary = error.getClass().getSimpleName().startsWith("Violation")
                || Boolean.TRUE.equals(ErrorGetters.call(error, "isBindingFailure"));
        String message = isFromLibrary ? "" : text(error, "getDefaultMessage");
        return new Problem(field, message.isBlank() ? text(error, "getCode") : withoutValue(message, value));
    }

    /** Describes the failure of a converter or a setter. If the application's code threw, its own message is used. */
    private static String ofBindingFailure(Throwable failure, @Nullable Object value) {
        Throwable root = CauseChain.rootFirst(failure).get(0);
        String message = root.getMessage();
        if (message != null && MessageOrigin.of(root).isApplication()) {
            return withoutValue(message, value);
        }
        return ErrorGetters.call(failure, "getRequiredType") instanceof Class<?> type
                ? FieldErrors.cannotBeReadAs(type)
                : "its setter threw " + CauseChain.typeOf(root);
    }

    /**
     * Removes the rejected value from the message. A 0 is kept, since it is far more often the rule's bound than the
     * value.
     */
    private static String withoutValue(String message, @Nullable Object value) {
        String quoted = Objects.toString(value, "").strip();
        String own = RowData.drop(message);
        return quoted.isEmpty() || quoted.equals("0") ? own : RowData.dropFields(own, List.of(quoted));
    }

    private static String text(Object target, String getter) {
        return Objects.toString(ErrorGetters.call(target, getter), "");
    }
}
