package io.etltrail.providers.internal;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.Names;
import io.etltrail.internal.Text;
import io.etltrail.spi.LogSettings;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a log's settings, such as sizes and ages, from text. A blank value counts as not set. */
public record SettingsReader(LogSettings log) {

    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d+)?)\\s*(?:([kmg])(?:i?b)?|b|bytes)?");
    private static final Pattern AGE = Pattern.compile("(?i)(\\d{1,6})\\s*(h|hours?|d|days?|w|weeks?)");

    public boolean has(String name) {
        return !text(name, "").isEmpty();
    }

    public String text(String name, String otherwise) {
        String value = log.values().getOrDefault(name, "").strip();
        return value.isEmpty() ? otherwise : value;
    }

    /** One of the known words, which are in lower case. */
    public String choice(String name, String otherwise, List<String> known) {
        return known(name, text(name, otherwise), known);
    }

    /** Some of the known words; all of them by default. */
    public Set<String> choices(String name, List<String> known) {
        return Stream.of(text(name, String.join(",", known)).split("[,;\\s]+", 0))
                .map(word -> known(name, word, known))
                .collect(Collectors.collectingAndThen(Collectors.toSet(), chosen -> {
                    if (chosen.isEmpty()) {
                        throw wrong(name, "some of " + String.join(", ", known));
                    }
                    return chosen;
                }));
    }

    public int port(String name, int otherwise) {
        String value = text(name, Integer.toString(otherwise));
        int port = value.matches("\\d{1,5}") ? Integer.parseInt(value) : 0;
        if (port < 1 || port > 65_535) {
            throw wrong(name, "a number from 1 to 65535");
        }
        return port;
    }

    public long bytes(String name, String otherwise, long least) {
        Matcher size = SIZE.matcher(text(name, otherwise));
        if (size.matches()) {
            int power = size.group(2) == null ? 0 : "kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
            long bytes = (long) (Double.parseDouble(size.group(1)) * (1L << (10 * power)));
            if (bytes >= least) {
                return bytes;
            }
        }
        throw wrong(name, "a size of at least " + least + " bytes, such as " + otherwise);
    }

    public @Nullable Duration age(String name) {
        if (!has(name)) {
            return null;
        }
        Matcher age = AGE.matcher(text(name, ""));
        if (!age.matches() || Long.parseLong(age.group(1)) == 0) {
            throw wrong(name, "an age in hours, days or weeks, such as 30 days");
        }
        Duration unit = switch (Character.toLowerCase(age.group(2).charAt(0))) {
            case 'h' -> Duration.ofHours(1);
            case 'd' -> Duration.ofDays(1);
            default -> Duration.ofDays(7);
        };
        return unit.multipliedBy(Long.parseLong(age.group(1)));
    }

    /** A relative path starts at the home, so that it means the same from any working folder. */
    public LogFileName file(String name, String otherwise) {
        String value = text(name, otherwise);
        if (value.matches("(.*[/\\\\])?\\.{0,2}|~[/\\\\].*")) {
            throw wrong(name, "the path of a file, absolute or from the home, such as " + otherwise);
        }
        try {
            Path home = log.store().home();
            return LogFileName.of(home.resolve(value).normalize(), home);
        } catch (InvalidPathException e) {
            throw wrong(name, "a valid path");
        }
    }

    public EtlTrailException wrong(String name, String expected) {
        return log.mistake("has " + name + " '" + shown(text(name, "")) + "', but needs " + expected);
    }

    /** Stops the start if an optional dependency is missing. */
    public void requireClass(String className, String dependency) {
        try {
            Class.forName(className, false, SettingsReader.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            throw log.mistake("needs " + dependency);
        }
    }

    private String known(String name, String given, List<String> known) {
        String word = given.toLowerCase(Locale.ROOT);
        if (!known.contains(word)) {
            throw new EtlTrailException("The log '" + log.name() + "' cannot have " + name + " '" + shown(given) + "'. "
                    + Names.hint(given, known));
        }
        return word;
    }

    private static String shown(String value) {
        return Text.fit(Text.firstLine(value), Text.CODE_LIMIT);
    }
}
