package io.etltrail.cli;

import io.etltrail.cli.internal.input.TypedTime;
import io.etltrail.cli.internal.output.Display;
import io.etltrail.cli.internal.output.Views;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.store.WatermarkStore;
import io.etltrail.jdbc.internal.manage.Watermarks;
import io.etltrail.jdbc.internal.read.Marks;
import io.etltrail.jdbc.internal.sql.Database;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "watermark", description = "List where each delta load starts next, show one's history, or reset it.")
final class WatermarkCommand extends ListCommand {

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Show this watermark's history, newest first.")
    @Nullable
    String name;

    @Option(
            names = "--reset",
            paramLabel = "VALUE",
            description = "Make the next load start after this time or number.")
    @Nullable
    String reset;

    @Override
    public Integer call() {
        String watermark = name;
        if (reset != null) {
            if (watermark == null) {
                throw mistake("Name the watermark to reset: watermark NAME --reset VALUE.");
            }
            return reset(watermark, reset);
        }
        return reading(session -> {
            Marks marks = new Marks(session);
            if (watermark == null) {
                print(Views.MARKS, marks.list(), "There are no watermarks.");
            } else {
                print(Views.WINDOWS, marks.history(marks.require(watermark), limit() + 1), "It has no history.");
            }
        });
    }

    private int reset(String watermark, String typed) {
        Database database = database();
        Marks.MarkInfo mark = database.call(Database.Access.READ, session -> new Marks(session).require(watermark));
        String value = value(mark, typed);
        new Watermarks(database, Database.Access.MANAGE)
                .reset(
                        watermark,
                        new WatermarkStore.Mark(mark.kind(), mark.value(), mark.version()),
                        value,
                        Jvm.OPERATOR);
        out().println(Display.safe(
                "The watermark '" + watermark + "' was " + mark.value() + " and is now " + value + "."));
        return ExitCode.OK;
    }

    private String value(Marks.MarkInfo mark, String typed) {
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
