package io.etltrail.providers.internal.system;

import io.etltrail.providers.internal.EntryFields;
import io.etltrail.spi.EventEntry;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** Hands events to the application's own log, with their properties as key-value pairs. */
final class Slf4jLog extends ForwardingLog {

    private static final Pattern LINE_BREAK = Pattern.compile("\\R");

    private final String name;

    Slf4jLog(String name) {
        this.name = name;
    }

    @Override
    public String destination() {
        return "the SLF4J logger " + name;
    }

    @Override
    void forward(List<EventEntry> events) {
        Logger logger = LoggerFactory.getLogger(name);
        for (EventEntry event : events) {
            if (event.isCapturedLine()) {
                continue; // The application's logging has that line already.
            }
            LoggingEventBuilder line = switch (Severity.of(event)) {
                case ERROR -> logger.atError();
                case WARNING -> logger.atWarn();
                case INFORMATION -> logger.atInfo();
            };
            for (Map.Entry<String, @Nullable Object> field :
                    EntryFields.of(event).entrySet()) {
                Object value = field.getValue();
                if (value != null && !field.getKey().equals("message")) {
                    line = line.addKeyValue(field.getKey(), value instanceof String text ? indented(text) : value);
                }
            }
            line.log(indented(event.event()
                    + (event.sourceName() == null ? "" : " " + event.sourceName())
                    + (event.message() == null ? "" : ": " + event.message())));
        }
    }

    /** Indents continuation lines, so that a user's text cannot be mistaken for a line of the application's logging. */
    private static String indented(String text) {
        return LINE_BREAK.matcher(text).replaceAll("\n\t");
    }
}
