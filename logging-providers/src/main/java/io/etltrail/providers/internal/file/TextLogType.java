package io.etltrail.providers.internal.file;

import io.etltrail.providers.internal.Content;
import io.etltrail.providers.internal.SettingsReader;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The type {@code text}: CSV, or the layout of SSIS. */
public final class TextLogType implements LogType {

    @Override
    public String name() {
        return "text";
    }

    @Override
    public Set<String> settings() {
        return FileSettings.names("layout", "date-format");
    }

    @Override
    public LogProvider create(LogSettings settings) {
        SettingsReader reader = new SettingsReader(settings);
        String content = FileSettings.eventsOrRecords(reader);
        boolean ofRecords = content.equals(Content.RECORDS);
        if (reader.choice("layout", "csv", List.of("csv", "ssis")).equals("csv")) {
            if (reader.has("date-format")) {
                throw settings.mistake("takes a date-format only with the layout ssis");
            }
            return new FileLog(FileSettings.of(reader, ".csv", Set.of(content)), out -> new CsvFormat(out, ofRecords));
        }
        if (ofRecords) {
            throw settings.mistake("cannot hold records in the layout ssis. Use the layout csv");
        }
        DateTimeFormatter dates = dates(reader);
        return new FileLog(FileSettings.of(reader, ".log", Set.of(content, "runs")), out -> new SsisFormat(out, dates));
    }

    private static DateTimeFormatter dates(SettingsReader reader) {
        try {
            return DateTimeFormatter.ofPattern(reader.text("date-format", "M/d/yyyy h:mm:ss a"), Locale.US)
                    .withZone(ZoneId.systemDefault());
        } catch (IllegalArgumentException e) {
            throw reader.wrong("date-format", "a Java pattern such as dd/MM/yyyy HH:mm:ss");
        }
    }
}
