package io.etltrail;

import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import java.util.Set;

/** A type for templates to name. The core has none of its own, and these tests open no log. */
public final class PaperLogType implements LogType {

    @Override
    public String name() {
        return "paper";
    }

    @Override
    public Set<String> settings() {
        return Set.of("file", "url", "api-key");
    }

    @Override
    public LogProvider create(LogSettings settings) {
        throw settings.mistake("exists only on paper");
    }
}
