package io.etltrail.internal.policy;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds secrets by name and by URL form, and masks their values wherever else they turn up. Immutable. */
public final class Secrets {

    static final String MASK = "****";
    public static final Secrets NONE = new Secrets(List.of());

    /** Shorter values would mask ordinary words. */
    private static final int SHORTEST_VALUE = 8;

    private static final String NAME =
            "pass(?:word|wd|phrase)|pwd|secret|token(?!i[sz])|credential" + "|(?:api|access|account|private)[-_. ]?key";
    private static final Pattern SECRET_NAME = Pattern.compile(NAME, Pattern.CASE_INSENSITIVE);

    private static final List<Form> FORMS = List.of(
            // password=x, "token": "x", and SQL Server's password={x;y}, but not "BadTokenException: its message"
            new Form(
                    List.of("pass", "pwd", "secret", "token", "credential", "key", "sig="),
                    "(?:(?:" + NAME + ")[\\w.-]{0,40}+(?<!Exception|Error)[\"']?\\s{0,9}[=:]\\s{0,9}|[?&]sig=)"
                            + "(?:\\{((?:[^}]++|}})*+)|\"([^\"]*+)|'([^']*+)|([^\\s;&]++))"),
            // scheme://user:password@host, where a careless password may hold a slash or an at sign
            new Form(List.of("@"), "://[^\\s/:@;?]{0,200}+:(?!\\d{1,5}[/;?,])(\\S{1,500})@"),
            new Form(List.of("oracle"), "jdbc:oracle:\\w{1,9}:[^\\s/@]{1,200}+/(\\S{1,500})@"),
            new Form(List.of("bearer", "authorization"), "(?:\\bBearer|Authorization: Basic) ([\\w.~+/=-]{8,}+)"));

    /** Longest first, so that a value that holds another is masked whole. */
    private final List<String> values;

    private Secrets(List<String> values) {
        this.values = values;
    }

    public static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    /** Also knows the values that are named like a secret, and the secrets inside the other values. */
    public Secrets learn(Map<String, String> named) {
        List<String> found = new ArrayList<>();
        named.forEach((name, value) -> {
            if (isSecretName(name)) {
                found.add(value);
            }
            maskForms(value, found);
        });
        return with(found);
    }

    /** Also knows the secrets that the text shows by their form. */
    public Secrets learn(String text) {
        List<String> found = new ArrayList<>();
        maskForms(text, found);
        return with(found);
    }

    /** The URL with its secrets taken out, so that it still connects once credentials are given beside it. */
    public static String strip(String url) {
        String masked = Pattern.quote(MASK);
        return NONE.mask(url)
                .replaceAll("(?<=//)[^/@]*:" + masked + "@", "")
                .replaceAll("(?<=[;&?])[\\w.-]+\\s*=\\s*[{\"']?" + masked + "[}\"']?[;&]?", "")
                .replaceFirst("[;&?]$", "");
    }

    public String mask(String text) {
        // Known values go first: a form would stop at a blank or a semicolon inside one.
        List<String> found = new ArrayList<>();
        String masked = maskForms(maskValues(text), found);
        return found.isEmpty() ? masked : NONE.with(found).maskValues(masked);
    }

    private Secrets with(List<String> found) {
        if (found.isEmpty()) {
            return this;
        }
        Set<String> all = new TreeSet<>(
                Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));
        all.addAll(values);
        for (String value : found) {
            all.add(value);
            all.add(urlDecoded(value));
            all.add(value.replaceFirst("[.,)\\]'\"]{1,3}$", "")); // the end of the sentence that held it
        }
        all.removeIf(value -> value.length() < SHORTEST_VALUE);
        return new Secrets(List.copyOf(all));
    }

    private String maskValues(String text) {
        for (String value : values) {
            text = text.replace(value, MASK);
        }
        return text;
    }

    private static String maskForms(String text, List<String> found) {
        if (text.indexOf('=') < 0 && text.indexOf(':') < 0 && !text.contains("earer ")) {
            return text;
        }
        String lower = text.toLowerCase(Locale.ROOT);
        for (Form form : FORMS) {
            if (form.hints().stream().anyMatch(lower::contains)) {
                text = form.mask(text, found);
            }
        }
        return text;
    }

    private static String urlDecoded(String value) {
        try {
            return URLDecoder.decode(value, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return value;
        }
    }

    /** A pattern whose one matching group is the secret, and words that spare most texts the search for it. */
    private record Form(List<String> hints, Pattern pattern) {

        Form(List<String> hints, String regex) {
            this(hints, Pattern.compile(regex, Pattern.CASE_INSENSITIVE));
        }

        String mask(String text, List<String> found) {
            StringBuilder masked = new StringBuilder();
            int copied = 0;
            for (Matcher match = pattern.matcher(text); match.find(); ) {
                int group = 1;
                while (match.start(group) < 0) {
                    group++;
                }
                found.add(match.group(group));
                masked.append(text, copied, match.start(group)).append(MASK);
                copied = match.end(group);
            }
            return masked.append(text, copied, text.length()).toString();
        }
    }
}
