package io.etltrail.providers.internal.system;

import io.etltrail.internal.Text;
import io.etltrail.providers.internal.EntryFields;
import io.etltrail.spi.EventEntry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An event as the Windows Application log takes it, with the labelled lines of SSIS. */
record WindowsEvent(int id, String body) {

    private static final int GENERIC = 12_544;
    private static final Map<String, Integer> IDS =
            Map.of(EventEntry.POST_EXECUTE, 12_546, EventEntry.PROGRESS, 12_552);
    private static final Pattern PLACEHOLDER = Pattern.compile("%(?=\\d)");
    private static final int LONGEST_STRING = 31_839;

    static WindowsEvent of(EventEntry event) {
        Map<String, @Nullable Object> lines = new LinkedHashMap<>();
        lines.put("Event Name", event.event());
        lines.put("Message", event.message());
        lines.put("Operator", event.operator());
        lines.put("Source Name", event.sourceName());
        lines.put("Source ID", event.sourceId());
        lines.put("Execution ID", event.executionId());
        lines.put("Start Time", EntryFields.time(event.startedAt().toEpochMilli()));
        lines.put("End Time", EntryFields.time(event.endedAt().toEpochMilli()));
        lines.put("Data Code", event.dataCode());
        StringJoiner body = new StringJoiner("\r\n");
        lines.forEach((label, value) ->
                body.add(label + ": " + Objects.toString(value, "").replaceAll("\\R", "\r\n\t")));
        // The viewer would replace a percent sign and a digit.
        String text = PLACEHOLDER.matcher(body.toString()).replaceAll("% ");
        return new WindowsEvent(IDS.getOrDefault(event.event(), GENERIC), Text.fit(text, LONGEST_STRING));
    }
}
