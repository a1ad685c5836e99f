package io.etltrail.cli;

import io.etltrail.cli.internal.output.Views;
import io.etltrail.query.LogReader;
import io.etltrail.query.WatermarkInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.TypedTime;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "watermark", description = "List where each delta load starts next, show one's history, or set it.")
final class WatermarkCommand extends ListCommand {

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Show this watermark's history, newest first.")
    @Nullable
    String name;

    @Option(
            names = "--reset",
            paramLabel = "VALUE",
            description = "Set it to this time or number. The next load starts after that, less its overlap.")
    @Nullable
    String reset;

    @Option(
            names = "--create",
            paramLabel = "VALUE",
            description =
                    "Make it in a store that lacks it, with the value that the old store lists or the job's error names.")
    @Nullable
    String create;

    @Override
    public Integer call() {
        String watermark = name;
        String value = reset != null ? reset : create;
        if (value != null) {
            if (watermark == null || (reset != null && create != null)) {
                throw mistake("Write watermark NAME --reset VALUE, or watermark NAME --create VALUE.");
            }
            return reset != null ? reset(watermark, value) : create(watermark, value.strip());
        }
        return reading(log -> {
            if (watermark == null) {
                print(Views.WATERMARKS, log.watermarks(), "There are no watermarks.");
            } else {
                print(Views.WINDOWS, log.windows(watermark).first(limit() + 1), "It has no history.");
            }
        });
    }

    private int create(String watermark, String listed) {
        Object value = asListed(listed);
        storeAdmin().createWatermark(watermark, value);
        out().println(Display.safe("The watermark '" + watermark + "' is now " + value + "."));
        return ExitCode.OK;
    }

    /** Parses strictly, because the format alone decides the type of the new watermark. */
    private Object asListed(String value) {
        try {
            if (value.matches("-?\\d+")) {
                return Long.valueOf(value);
            }
            return value.endsWith("Z") ? Instant.parse(value) : LocalDateTime.parse(value);
        } catch (DateTimeParseException | NumberFormatException e) {
            throw mistake("Write the value as 'etltrail watermark' lists it: 4711, 2027-01-31T22:00:00Z, or"
                    + " 2027-01-31T22:00 for a time without a zone.");
        }
    }

    private int reset(String watermark, String typed) {
        WatermarkInfo mark;
        try (LogReader log = reader()) {
            mark = log.watermark(watermark);
        }
        String value = value(mark, typed);
        storeAdmin().resetWatermark(watermark, mark.value(), value);
        out().println(Display.safe(
                "The watermark '" + watermark + "' was " + mark.value() + " and is now " + value + "."));
        return ExitCode.OK;
    }

    private String value(WatermarkInfo mark, String typed) {
        if (mark.kind().equals("Long")) {
            try {
                return Long.toString(Long.parseLong(typed.strip()));
            } catch (NumberFormatException e) {
                throw mistake(
                        "This watermark holds a whole number. Write it with digits alone, not as '" + typed + "'.");
            }
        }
        TypedTime time = TypedTime.parse(typed, ZonedDateTime.now(Display.zone()));
        if (mark.kind().equals("Instant")) {
            return time.start().toString();
        }
        if (time.local() == null) {
            throw mistake("This watermark holds a time without a zone. Write it as the source does: 2027-01-31 22:00.");
        }
        return time.local().toString();
    }
}
