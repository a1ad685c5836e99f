package io.etltrail.internal.policy;

import io.etltrail.Phase;
import io.etltrail.internal.Text;
import io.etltrail.spi.RecordRow.Rejection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes the application's text and errors safe to log, by masking secrets and removing row contents.
 *
 * @param keepRowData whether the user has opted in to the whole messages of libraries, with the rows that they quote
 */
public record Redactor(Secrets secrets, boolean keepRowData) {

    /** A redactor that knows no secret values, for EtlTrail's own messages outside a run. */
    public static final Redactor PLAIN = new Redactor(Secrets.NONE, false);

    /**
     * Only this many characters are searched, which bounds the cost of the patterns. It is far above every length
     * limit, so a secret that is cut in two here is never in the logged part.
     */
    private static final int SEARCHED = 64_000;

    private static final int MAX_FRAMES = 40;
    private static final Pattern LINE_BREAK = Pattern.compile("\\R\\s*+");

    /** Returns a copy that also masks each of these values whose name looks like a secret's, in all logged text. */
    public Redactor learn(Map<String, String> named) {
        return new Redactor(secrets.learn(named), keepRowData);
    }

    public String text(@Nullable String text, int limit) {
        return Text.fit(secrets.mask(Text.start(String.valueOf(text), SEARCHED)), limit);
    }

    /** As {@link #text}, and also removes row contents, since the message may have been copied from an exception. */
    public String message(@Nullable String text, int limit) {
        return text(withoutRowData(Text.start(String.valueOf(text), SEARCHED)), limit);
    }

    public String value(String name, String value) {
        return Secrets.isSecretName(name) ? Secrets.MASK : text(value, Text.VALUE_LIMIT);
    }

    public Map<String, String> values(Map<String, String> named) {
        if (named.isEmpty()) {
            return Map.of();
        }
        Map<String, String> safe = new LinkedHashMap<>();
        named.forEach((name, value) -> safe.put(Text.fit(name, Text.NAME_LIMIT), value(name, value)));
        return safe;
    }

    /**
     * Masks secrets in an event's data bytes, which often contain text. ISO 8859-1 maps each byte to one char and back,
     * so all other bytes stay unchanged.
     */
    public byte[] data(byte[] data, int limit) {
        String bytes = new String(data, 0, Math.min(data.length, limit + SEARCHED), StandardCharsets.ISO_8859_1);
        return Text.start(secrets.mask(bytes), limit).getBytes(StandardCharsets.ISO_8859_1);
    }

    public Rejection rejection(Phase phase, Throwable error) {
        return new Rejection(phase, CauseChain.code(error), error(error, Text.VALUE_LIMIT));
    }

    /**
     * The root cause on the first line, then a line for each exception that wrapped it. For an invalid record, the
     * {@link PlainReason} comes before these, and the root cause's line starts with "from".
     */
    public String error(Throwable error, int limit) {
        List<Throwable> chain = CauseChain.rootFirst(error);
        List<String> messages = chain.stream().map(Redactor::messageOf).toList();
        Secrets known = secrets.learn(String.join("\n", messages));
        List<String> fields = fieldsOfRawLines(messages);
        List<String> fromLibraries = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        PlainReason reason = PlainReason.of(chain);
        if (reason != null) {
            text.append(onOneLine(reason.text(known::mask))).append("\nfrom ");
        }
        for (int i = 0; i < chain.size(); i++) {
            String own = CauseChain.ownMessage(chain, messages, i);
            if (!keepRowData && reason != null && i < reason.replaces()) {
                own = "";
                fromLibraries.add(messages.get(i));
            } else if (!keepRowData && !own.isEmpty()) {
                MessageOrigin origin = MessageOrigin.of(chain.get(i));
                if (origin.isApplication()) {
                    own = redactApplicationMessage(own, fromLibraries, fields);
                } else {
                    own = LibraryMessage.safePart(chain.get(i), own, origin, i == 0);
                    fromLibraries.add(messages.get(i));
                }
            }
            text.append(i == 0 ? "" : "\nwrapped in ").append(CauseChain.typeOf(chain.get(i)));
            if (!own.isEmpty()) {
                text.append(": ").append(known.mask(own).strip().transform(Redactor::onOneLine));
            }
            if (i == 0) {
                text.append(CauseChain.sqlCodes(chain));
            }
        }
        return Text.fit(text.toString(), limit);
    }

    /** As {@link #error}, followed by the root cause's stack. */
    public String errorWithStack(Throwable error) {
        StringBuilder text = new StringBuilder(error(error, Text.MESSAGE_LIMIT / 2));
        StackTraceElement[] frames = CauseChain.rootFirst(error).get(0).getStackTrace();
        for (int i = 0; i < Math.min(frames.length, MAX_FRAMES); i++) {
            text.append("\n\tat ").append(frames[i]);
        }
        return Text.fit(text.toString(), Text.MESSAGE_LIMIT);
    }

    /**
     * Redacts the line that the calling thread is logging, and appends its exception. Of a library's line only the
     * string literals are kept, as for a library's exception.
     */
    public String logLine(String logger, @Nullable String message, @Nullable Throwable error) {
        String line = Text.start(String.valueOf(message), SEARCHED);
        List<Throwable> chain = error == null ? List.of() : CauseChain.rootFirst(error);
        List<String> messages = chain.stream().map(Redactor::messageOf).toList();
        Redactor informed = new Redactor(secrets.learn(line + "\n" + String.join("\n", messages)), keepRowData);
        if (!keepRowData) {
            MessageOrigin origin = MessageOrigin.ofLogCall();
            // The outermost exception comes first, since its message often contains the others.
            List<String> fromLibraries = new ArrayList<>();
            chain.stream()
                    .filter(cause -> !MessageOrigin.of(cause).isApplication())
                    .forEach(cause -> fromLibraries.add(0, messageOf(cause)));
            line = origin.isApplication()
                    ? redactApplicationMessage(line, fromLibraries, fieldsOfRawLines(messages))
                    : LibraryLiterals.of(null, line, origin);
        }
        String words = informed.text(logger, Text.NAME_LIMIT) + ": " + informed.text(line, Text.VALUE_LIMIT);
        return error == null ? words : Text.fit(words + "\n" + informed.errorWithStack(error), Text.MESSAGE_LIMIT);
    }

    private static List<String> fieldsOfRawLines(List<String> messages) {
        return messages.stream()
                .flatMap(message -> RowData.fieldsOfRawLine(message).stream())
                .toList();
    }

    /** The root cause alone, for a one-line notice. */
    public String rootCause(Throwable error) {
        return Text.firstLine(error(error, Text.VALUE_LIMIT));
    }

    /** Keeps the application's message, except where it quotes a library's exception or the raw input line. */
    private static String redactApplicationMessage(String message, List<String> causes, List<String> fields) {
        boolean givesTheRawLine = !RowData.fieldsOfRawLine(message).isEmpty();
        String own = CauseChain.withoutExcerpts(message, causes);
        return RowData.drop(givesTheRawLine ? own : RowData.dropFields(own, fields));
    }

    private String withoutRowData(String message) {
        return keepRowData ? message : RowData.drop(message);
    }

    private static String onOneLine(String text) {
        return LINE_BREAK.matcher(text).replaceAll(" ");
    }

    private static String messageOf(Throwable error) {
        try {
            return Text.start(Objects.requireNonNullElse(error.getMessage(), ""), SEARCHED);
        } catch (RuntimeException broken) {
            return "";
        }
    }
}
