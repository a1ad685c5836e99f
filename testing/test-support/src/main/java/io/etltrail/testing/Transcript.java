package io.etltrail.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands in a page's {@code console} blocks, each with the output that the page shows for it. */
public final class Transcript {

    private record Shown(String command, List<String> lines) {}

    private final Deque<Shown> unchecked = new ArrayDeque<>();

    public Transcript(Path page) {
        try {
            Pattern.compile("(?s)```console\n(.*?)```")
                    .matcher(Files.readString(page))
                    .results()
                    .flatMap(block ->
                            Stream.of(block.group(1).split("(?m)^\\$ ", -1)).skip(1))
                    .map(text -> text.lines().toList())
                    .forEach(lines -> unchecked.add(new Shown(lines.get(0), lines.subList(1, lines.size()))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts the command line, which must be on the class path, as a process of its own. */
    public static Child etltrail(Path folder, Map<String, String> environment, String arguments) {
        // The class path has Logback where the runnable jar has no logging.
        List<String> options = List.of(
                "-XX:TieredStopAtLevel=1",
                "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
                "-Dslf4j.internal.verbosity=WARN");
        try {
            Class<?> main = Class.forName("io.etltrail.cli.Main");
            return new Child(
                    folder, Child.javaCommand(folder, options, main, (Object[]) arguments.split(" ", -1)), environment);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("The test needs a dependency on logging-cli.", e);
        }
    }

    /** The commands that {@link #checkNext} has not been given yet, in the page's order. */
    public List<String> uncheckedCommands() {
        return unchecked.stream().map(Shown::command).toList();
    }

    /**
     * Fails unless this is the page's next command, and the output has the page's lines in their order. Ids, times,
     * ports and padding may differ. A page may leave out whole lines, and put an ellipsis for a part of one.
     */
    public void checkNext(String command, String output) {
        Shown shown = unchecked.poll();
        if (shown == null || !shown.command().equals(command)) {
            throw new AssertionError("The page does not show '" + command + "' next, but " + shown);
        }
        checkLines(shown.lines(), output);
    }

    /** Compares as {@link #checkNext} does, for output that comes from no command. */
    public static void checkLines(List<String> shown, String output) {
        List<String> rest = output.lines().map(Transcript::comparable).toList();
        for (String line : shown.stream().filter(each -> !each.isBlank()).toList()) {
            String pattern = Stream.of(comparable(line).split("…", -1))
                    .map(Pattern::quote)
                    .collect(Collectors.joining(".*"));
            rest = rest.stream().dropWhile(each -> !each.matches(pattern)).toList();
            if (rest.isEmpty()) {
                throw new AssertionError("The page shows:\n" + line + "\nThe output is:\n" + output);
            }
            rest = rest.subList(1, rest.size());
        }
    }

    private static String comparable(String line) {
        return line.replaceAll("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "ID")
                .replaceAll("\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+(Z|[+-][\\d:]+)?", "TIME")
                .replaceAll("\\b[\\d.]+ m?s\\b", "DURATION")
                .replaceAll("(localhost|127\\.0\\.0\\.1):\\d+", "HOST")
                .replaceAll("\\s+", " ")
                .strip();
    }
}
