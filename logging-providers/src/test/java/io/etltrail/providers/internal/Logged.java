package io.etltrail.providers.internal;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** What one SLF4J logger is told. In these tests SLF4J hands it to java.util.logging. */
final class Logged extends Handler {

    final List<String> lines = new CopyOnWriteArrayList<>();
    private final Logger logger = Logger.getLogger("test." + UUID.randomUUID());

    Logged() {
        logger.setUseParentHandlers(false);
        logger.addHandler(this);
    }

    Map<String, String> settings() {
        return Map.of("logger", logger.getName());
    }

    @Override
    public void publish(LogRecord line) {
        lines.add(line.getLevel() + " " + line.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
