package io.etltrail.providers.internal.capture;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggerContextListener;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import ch.qos.logback.core.spi.ConfigurationEventListener;
import io.etltrail.CaptureLevel;
import io.etltrail.internal.capture.LoggingHook;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Captures lines with an appender on the root logger and on each logger that is not additive, so that every line
 * reaches exactly one.
 */
final class LogbackHook extends UnsynchronizedAppenderBase<ILoggingEvent>
        implements LoggingHook, LoggerContextListener {
    private final LoggerContext loggers;
    private final Listener listener;
    private @Nullable ConfigurationEventListener onConfigured;

    private LogbackHook(LoggerContext loggers, Listener listener) {
        this.loggers = loggers;
        this.listener = listener;
        setContext(loggers);
        setName("etltrail-capture");
    }

    static Optional<LoggingHook> ifInUse(Listener listener) {
        return LoggerFactory.getILoggerFactory() instanceof LoggerContext loggers
                ? Optional.of(new LogbackHook(loggers, listener))
                : Optional.empty();
    }

    @Override
    public void attach() {
        addToLoggers();
        if (onConfigured == null) {
            // Which loggers are additive is known only once a new configuration has been read.
            onConfigured = event -> addToLoggers();
            loggers.addConfigurationEventListener(onConfigured);
        }
    }

    private void addToLoggers() {
        start();
        if (!loggers.getCopyOfListenerList().contains(this)) {
            loggers.addListener(this);
        }
        for (Logger logger : loggers.getLoggerList()) {
            if (logger.getName().equals(Logger.ROOT_LOGGER_NAME) || !logger.isAdditive()) {
                logger.addAppender(this); // It is added only if it is absent.
            } else {
                logger.detachAppender(this);
            }
        }
    }

    @Override
    public void detach() {
        loggers.removeListener(this);
        loggers.getLoggerList().forEach(logger -> logger.detachAppender(this));
        if (onConfigured != null) {
            loggers.removeConfigurationEventListener(onConfigured);
            onConfigured = null;
        }
    }

    /** Logback removes every appender when it is reconfigured, so ours is added again. */
    @Override
    public void onReset(LoggerContext unused) {
        addToLoggers();
    }

    @Override
    public boolean isResetResistant() {
        return true;
    }

    @Override
    public void onStart(LoggerContext unused) {}

    @Override
    public void onStop(LoggerContext unused) {}

    @Override
    public void onLevelChange(Logger logger, Level level) {}

    @Override
    protected void append(ILoggingEvent line) {
        CaptureLevel level = switch (line.getLevel().toInt()) {
            case Level.ERROR_INT -> CaptureLevel.ERROR;
            case Level.WARN_INT -> CaptureLevel.WARN;
            case Level.INFO_INT -> CaptureLevel.INFO;
            case Level.DEBUG_INT -> CaptureLevel.DEBUG;
            default -> CaptureLevel.OFF;
        };
        listener.logged(
                level,
                line.getLoggerName(),
                line::getFormattedMessage,
                line.getThrowableProxy() instanceof ThrowableProxy proxy ? proxy.getThrowable() : null);
    }
}
