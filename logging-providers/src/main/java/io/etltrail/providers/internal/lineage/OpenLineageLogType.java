package io.etltrail.providers.internal.lineage;

import io.etltrail.providers.internal.SettingsReader;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import java.util.Set;

/** The type {@code openlineage}. */
public final class OpenLineageLogType implements LogType {
    @Override
    public String name() {
        return "openlineage";
    }

    @Override
    public Set<String> settings() {
        return Set.of("url", "namespace", "api-key");
    }

    @Override
    public LogProvider create(LogSettings settings) {
        SettingsReader reader = new SettingsReader(settings);
        return new OpenLineageLog(
                new LineageServer(reader),
                reader.text("namespace", settings.application()),
                settings.store().home());
    }
}
