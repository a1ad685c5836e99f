package io.etltrail.internal.template;

import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resolves {@code ${env:NAME}}. A doubled dollar sign before it makes it plain text. */
public final class EnvironmentReferences {

    public static final EnvironmentReferences ENVIRONMENT = to(System::getenv);

    /** For checking a template away from where it will run, with neither its variables nor its log types. */
    public static final EnvironmentReferences TRIAL = new EnvironmentReferences(EnvironmentReferences::of);

    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{env:|\\$\\{env:(?:([A-Za-z_][\\w.-]*+)})?");

    private final Function<String, @Nullable String> variables;

    private EnvironmentReferences(Function<String, @Nullable String> variables) {
        this.variables = variables;
    }

    public static EnvironmentReferences to(Function<String, @Nullable String> variables) {
        return new EnvironmentReferences(variables);
    }

    static String of(String variable) {
        return "${env:" + variable + "}";
    }

    static String escape(String literal) {
        return literal.replace("${env:", "$${env:");
    }

    /** The text without its references. */
    static String without(String text) {
        return REFERENCE.matcher(text).replaceAll(found -> found.group(1) == null ? "\\$" : "");
    }

    boolean isTrial() {
        return equals(TRIAL);
    }

    String resolve(XmlElement at, String text) {
        return REFERENCE.matcher(text).replaceAll(found -> {
            String name = found.group(1);
            if (name == null && !found.group().startsWith("$$")) {
                throw at.mistake("A reference is written ${env:NAME}, with the name of an environment variable.");
            }
            String value = name == null ? "${env:" : variables.apply(name);
            if (value == null) {
                throw at.mistake("The environment variable " + name + " is not set.");
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
