package io.etltrail.internal.policy;

import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.MissingResourceException;
import java.util.Objects;
import java.util.ResourceBundle;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the message of a Bean Validation constraint from its template and its annotation's attributes. The
 * violation's own message is never used, because a template or a translation may have put the rejected value into it,
 * in any form.
 */
final class ConstraintMessage {

    /**
     * The message bundles to search: first the application's, under their Spring Boot and standard names, then those of
     * libraries.
     */
    private static final List<String> BUNDLES = List.of(
            "messages",
            "ValidationMessages",
            "ContributorValidationMessages",
            "org.hibernate.validator.ValidationMessages");

    private static final int DEEPEST_NESTING = 5;

    /** An escaped character, an expression or a parameter. */
    private static final Pattern PLACEHOLDER = Pattern.compile("\\\\([{}$\\\\])|\\$\\{([^}]*)}|\\{([^{}]+)}");

    /** The one form of expression that the standard constraints use. */
    private static final Pattern CHOICE = Pattern.compile("(\\w+)(?: *== *true)? *\\? *'([^']*)' *: *'([^']*)'");

    private static final ClassValue<List<String>> LITERALS = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
            return ClassFiles.literals(type.getName());
        }
    };

    private final Map<?, ?> attributes;
    private boolean isComplete = true;

    private ConstraintMessage(Map<?, ?> attributes) {
        this.attributes = attributes;
    }

    static String of(Object violation) {
        Object constraint = Objects.requireNonNull(ErrorGetters.call(violation, "getConstraintDescriptor"));
        ConstraintMessage message = new ConstraintMessage(
                ErrorGetters.call(constraint, "getAttributes") instanceof Map<?, ?> map ? map : Map.of());
        String text = message.fill(template(violation, constraint), 0);
        if (message.isComplete && !text.isBlank()) {
            return text;
        }
        return ErrorGetters.call(constraint, "getAnnotation") instanceof Annotation annotation
                ? "violates @" + annotation.annotationType().getSimpleName()
                : "is not valid";
    }

    /**
     * Chooses the template. One that a validator built at run time may contain the value, so the reported template is
     * used only if it is the declared one or a string literal in the validator's class.
     */
    private static String template(Object violation, Object constraint) {
        String reported = String.valueOf(ErrorGetters.call(violation, "getMessageTemplate"));
        String declared = Objects.toString(ErrorGetters.call(constraint, "getMessageTemplate"), "");
        boolean isFixed = reported.equals(declared)
                || ErrorGetters.list(constraint, "getConstraintValidatorClasses").stream()
                        .anyMatch(validator -> validator instanceof Class<?> type
                                && LITERALS.get(type).contains(reported));
        return isFixed ? reported : declared;
    }

    private String fill(String template, int depth) {
        return PLACEHOLDER.matcher(template).replaceAll(found -> {
            String text = found.group(1) != null
                    ? found.group(1)
                    : found.group(2) != null ? expression(found.group(2).strip()) : parameter(found.group(3), depth);
            return Matcher.quoteReplacement(text);
        });
    }

    private String expression(String expression) {
        if (attributes.containsKey(expression)) {
            // Bean Validation resolves parameters before expressions, so this is a dollar sign followed by a parameter.
            return "$" + attribute(expression);
        }
        Matcher choice = CHOICE.matcher(expression);
        if (choice.matches() && attributes.get(choice.group(1)) instanceof Boolean chosen) {
            return choice.group(chosen ? 2 : 3);
        }
        isComplete &= expression.contains("validatedValue");
        return RowData.DROPPED;
    }

    private String parameter(String name, int depth) {
        String template = depth < DEEPEST_NESTING ? fromBundles(name) : null;
        if (template != null) {
            return fill(template, depth + 1);
        }
        isComplete &= attributes.containsKey(name);
        return attribute(name);
    }

    private String attribute(String name) {
        String inBrackets = Arrays.deepToString(new Object[] {attributes.get(name)}); // It may be any kind of array.
        return inBrackets.substring(1, inBrackets.length() - 1);
    }

    private static @Nullable String fromBundles(String key) {
        ClassLoader loader = Objects.requireNonNullElseGet(
                Thread.currentThread().getContextClassLoader(), ClassLoader::getSystemClassLoader);
        for (String name : BUNDLES) {
            try {
                ResourceBundle bundle = ResourceBundle.getBundle(name, Locale.getDefault(), loader);
                if (bundle.containsKey(key)) {
                    return bundle.getString(key);
                }
            } catch (MissingResourceException absent) {
                // Each of them is optional.
            }
        }
        return null;
    }
}
