package io.etltrail.internal.policy;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds secrets by their names and forms, and masks their values wherever else they turn up. Immutable. */
public final class Secrets {

    static final String MASK = "****";
    public static final Secrets NONE = new Secrets(List.of());

    /** Shorter values would mask ordinary words and numbers. */
    private static final int SHORTEST_VALUE = 8;

    /** A value with both letters and digits is neither, so it may be shorter. */
    private static final int SHORTEST_MIXED_VALUE = 6;

    /** Each secret that is found in a text costs another search of that text, so their number is limited. */
    private static final int MOST_FROM_ONE_TEXT = 20;

    private static final int LONGEST_FROM_TEXT = 1_000;

    private static final Pattern SEGMENT = Pattern.compile("[^/\\\\]++");
    private static final Pattern END_OF_PATH = Pattern.compile("[?#;&\\s]|$");

    /** Longest first, so that a value that contains another is masked whole. */
    private final List<String> values;

    private Secrets(List<String> values) {
        this.values = values;
    }

    public static boolean isSecretName(String name) {
        return SecretForms.isSecretName(name);
    }

    /**
     * Returns a copy that also masks each value whose name looks like a secret's, and any secret inside a value, such
     * as the password in a URL.
     */
    public Secrets learn(Map<String, String> named) {
        List<String> found = new ArrayList<>();
        named.forEach((name, value) -> {
            if (isSecretName(name)) {
                found.add(value);
            }
            SecretForms.mask(value, found);
        });
        return with(found);
    }

    /** Returns a copy that also masks the secrets that are found in this text, such as the x in password=x. */
    public Secrets learn(String text) {
        List<String> found = new ArrayList<>();
        SecretForms.mask(text, found);
        return with(bounded(found));
    }

    /**
     * Returns the URL with its secrets removed rather than masked, so that it still connects when the credentials are
     * given separately.
     */
    public static String strip(String url) {
        String masked = Pattern.quote(MASK);
        return NONE.mask(url)
                .replaceAll("(?<=//)[^/@]*:" + masked + "@", "")
                .replaceAll("(?<=[;&?])[\\w.-]+\\s*=\\s*[{\"']?" + masked + "[}\"']?[;&]?", "")
                .replaceFirst("[;&?]$", "");
    }

    public String mask(String text) {
        // Known values are masked first, since a form's pattern would stop at a space or a semicolon inside one.
        List<String> found = new ArrayList<>();
        String masked = SecretForms.mask(maskValues(text), found);
        return found.isEmpty() ? masked : NONE.with(bounded(found)).maskValues(masked);
    }

    /**
     * Masks a file's path one segment at a time. Otherwise a folder named token_type=a would mask the rest of the path,
     * and all its files would get the same name.
     */
    public String maskPath(String path) {
        return SEGMENT.matcher(maskValues(path)).replaceAll(segment -> Matcher.quoteReplacement(mask(segment.group())));
    }

    /** As {@link #strip}, but it also masks known values, and a name=value in the path ends at the next slash. */
    public String stripAddress(String address) {
        String text = maskValues(address);
        Matcher endOfPath = END_OF_PATH.matcher(text);
        int end = endOfPath.find() ? endOfPath.start() : text.length();
        // A password may contain slashes, so the path starts only after the last at sign.
        int next = text.indexOf('/', text.lastIndexOf('@') + 1);
        StringBuilder stripped = new StringBuilder();
        int copied = 0;
        while (next >= 0) {
            int equals = text.indexOf('=', next);
            next = equals < 0 ? -1 : text.indexOf('/', equals);
            if (next < 0 || next >= end) {
                break;
            }
            stripped.append(strip(text.substring(copied, next)));
            copied = next;
        }
        return stripped.append(strip(text.substring(copied))).toString();
    }

    private Secrets with(List<String> found) {
        if (found.isEmpty()) {
            return this;
        }
        Set<String> all = new TreeSet<>(
                Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));
        all.addAll(values);
        for (String value : found) {
            if (isTooShort(value)) {
                continue;
            }
            all.add(value);
            all.add(urlDecoded(value));
            all.add(value.replace("\\", "\\\\").replace("\"", "\\\"")); // in JSON
            all.add(value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")); // in XML
            all.add(new String(value.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1)); // as bytes
            all.add(value.replaceFirst("[.,)\\]'\"]{1,3}$", "")); // the end of the sentence that it was in
        }
        all.removeIf(Secrets::isTooShort);
        return new Secrets(List.copyOf(all));
    }

    private static boolean isTooShort(String value) {
        boolean isMixed =
                value.chars().anyMatch(Character::isLetter) && value.chars().anyMatch(Character::isDigit);
        return value.length() < (isMixed ? SHORTEST_MIXED_VALUE : SHORTEST_VALUE);
    }

    private static List<String> bounded(List<String> found) {
        return found.stream()
                .filter(value -> value.length() <= LONGEST_FROM_TEXT)
                .distinct()
                .limit(MOST_FROM_ONE_TEXT)
                .toList();
    }

    private String maskValues(String text) {
        for (String value : values) {
            text = text.replace(value, MASK);
        }
        return values.isEmpty() || (text.indexOf('%') < 0 && text.indexOf('+') < 0) ? text : maskUrlEncoded(text);
    }

    /** Encoders differ in which characters they escape, so this decodes the text instead of encoding the values. */
    private String maskUrlEncoded(String text) {
        StringBuilder decoded = new StringBuilder();
        int[] source = new int[text.length() + 1]; // Where each decoded character starts in the text.
        for (int at = 0; at < text.length(); ) {
            boolean escape = text.charAt(at) == '%'
                    && at + 2 < text.length()
                    && HexFormat.isHexDigit(text.charAt(at + 1))
                    && HexFormat.isHexDigit(text.charAt(at + 2));
            decoded.append(escape ? (char) HexFormat.fromHexDigits(text, at + 1, at + 3) : text.charAt(at));
            at += escape ? 3 : 1;
            source[decoded.length()] = at;
        }
        String plain = decoded.toString().replace('+', ' '); // A plus sign may stand for itself or for a blank.
        BitSet secret = new BitSet();
        for (String value : values) {
            String sought = value.replace('+', ' ');
            for (int at = plain.indexOf(sought); at >= 0; at = plain.indexOf(sought, at + sought.length())) {
                secret.set(source[at], source[at + sought.length()]);
            }
        }
        StringBuilder masked = new StringBuilder();
        int copied = 0;
        for (int start = secret.nextSetBit(0); start >= 0; start = secret.nextSetBit(copied)) {
            masked.append(text, copied, start).append(MASK);
            copied = secret.nextClearBit(start);
        }
        return masked.append(text, copied, text.length()).toString();
    }

    private static String urlDecoded(String value) {
        try {
            return URLDecoder.decode(value, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return value;
        }
    }
}
