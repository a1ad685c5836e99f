package io.etltrail.providers.internal.file;

import io.etltrail.providers.internal.Content;
import io.etltrail.providers.internal.SettingsReader;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import java.util.Set;

/** The type {@code jsonl}. */
public final class JsonLinesLogType implements LogType {

    @Override
    public String name() {
        return "jsonl";
    }

    @Override
    public Set<String> settings() {
        return FileSettings.names();
    }

    @Override
    public LogProvider create(LogSettings settings) {
        SettingsReader reader = new SettingsReader(settings);
        return new FileLog(FileSettings.of(reader, ".jsonl", Content.anyOf(reader)), JsonFormat::new);
    }
}
