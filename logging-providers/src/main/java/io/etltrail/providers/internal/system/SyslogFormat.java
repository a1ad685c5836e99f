package io.etltrail.providers.internal.system;

import io.etltrail.internal.Text;
import io.etltrail.providers.internal.EntryFields;
import io.etltrail.providers.internal.SettingsReader;
import io.etltrail.spi.EventEntry;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the messages of RFC 5424. */
final class SyslogFormat {

    private static final List<String> FACILITIES =
            List.of("user", "daemon", "local0", "local1", "local2", "local3", "local4", "local5", "local6", "local7");
    private static final int LOCAL0 = 16;

    /** We have no enterprise number, and this one is set aside for examples. */
    private static final String DATA_ID = "etltrail@32473";

    private static final int EVERY_RECEIVER_TAKES = 480;
    private static final int LARGEST_DATAGRAM = 65_000;
    private static final int PARAMETER_CHARS = 200;
    private static final Pattern NOT_IN_HEADER = Pattern.compile("[^!-~]");
    private static final Pattern ESCAPED_IN_PARAMETER = Pattern.compile("[\"\\\\\\]]");

    private final int facility;
    private final int maxBytes;
    private final String application;

    SyslogFormat(SettingsReader reader) {
        String name = reader.choice("facility", "user", FACILITIES);
        facility = switch (name) {
            case "user" -> 1;
            case "daemon" -> 3;
            default -> LOCAL0 + Integer.parseInt(name.substring("local".length()));
        };
        long size = reader.bytes("max-size", "2 KB", EVERY_RECEIVER_TAKES);
        if (size > LARGEST_DATAGRAM) {
            throw reader.wrong("max-size", "at most " + LARGEST_DATAGRAM + " bytes");
        }
        maxBytes = (int) size;
        application = headerField(reader.log().application(), 48);
    }

    /** Returns the message, truncated to the size limit at a character boundary. */
    byte[] of(EventEntry event) {
        String header = String.join(
                " ",
                "<" + (facility * 8 + Severity.of(event).syslogCode) + ">1",
                EntryFields.time(event.endedAt().toEpochMilli()),
                headerField(event.computer(), 255),
                application,
                "-",
                headerField(event.event(), 32),
                "");
        String text = header
                + structuredData(event, maxBytes - header.length())
                + (event.message() == null ? "" : " \uFEFF" + event.message());
        ByteBuffer bytes = ByteBuffer.allocate(maxBytes);
        StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(text), bytes, true);
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    /** Leaves out a parameter that has no room, since a cut inside the brackets would break the message. */
    private static String structuredData(EventEntry event, int roomBytes) {
        Map<String, @Nullable Object> fields = EntryFields.of(event);
        // They are in the header or the message body.
        fields.keySet().removeAll(List.of("computer", "ended_at", "message"));
        StringBuilder data = new StringBuilder("[" + DATA_ID);
        fields.forEach((name, value) -> {
            if (value != null) {
                String escaped = ESCAPED_IN_PARAMETER
                        .matcher(Text.fit(value.toString(), PARAMETER_CHARS))
                        .replaceAll("\\\\$0");
                String parameter = " " + name + "=\"" + escaped + "\"";
                if ((data + parameter).getBytes(StandardCharsets.UTF_8).length < roomBytes) {
                    data.append(parameter);
                }
            }
        });
        return data + "]";
    }

    private static String headerField(@Nullable String text, int limit) {
        return text == null || text.isEmpty()
                ? "-"
                : Text.start(NOT_IN_HEADER.matcher(text).replaceAll("_"), limit);
    }
}
