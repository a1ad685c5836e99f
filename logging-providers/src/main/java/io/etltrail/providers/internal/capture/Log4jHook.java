package io.etltrail.providers.internal.capture;

import io.etltrail.CaptureLevel;
import io.etltrail.internal.capture.LoggingHook;
import java.beans.PropertyChangeListener;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.async.AsyncLoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.filter.AbstractFilter;

/**
 * Captures lines with a neutral filter on the root logger and on each logger that is not additive, so that every line
 * passes exactly one. An appender would not work, since an asynchronous logger calls it on another thread than the
 * step's.
 */
final class Log4jHook extends AbstractFilter implements LoggingHook {
    private final LoggerContext context;
    private final Listener listener;
    private final Set<LoggerConfig> hooked = Collections.newSetFromMap(new IdentityHashMap<>());
    private final PropertyChangeListener onNewConfiguration = change -> attach();

    private Log4jHook(LoggerContext context, Listener listener) {
        this.context = context;
        this.listener = listener;
    }

    /** Returns empty for an asynchronous logger context, in which not even a filter runs on the thread that logs. */
    static Optional<LoggingHook> ifInUse(Listener listener) {
        return LogManager.getContext(false) instanceof LoggerContext context && !(context instanceof AsyncLoggerContext)
                ? Optional.of(new Log4jHook(context, listener))
                : Optional.empty();
    }

    @Override
    public synchronized void attach() {
        Configuration configuration = context.getConfiguration();
        if (!hooked.contains(configuration.getRootLogger())) {
            detach();
            context.addPropertyChangeListener(onNewConfiguration);
            hook(configuration.getRootLogger());
        }
        configuration.getLoggers().values().stream()
                .filter(logger -> !logger.isAdditive())
                .forEach(this::hook);
    }

    private void hook(LoggerConfig logger) {
        if (hooked.add(logger)) {
            logger.addFilter(this);
        }
    }

    @Override
    public synchronized void detach() {
        context.removePropertyChangeListener(onNewConfiguration);
        hooked.forEach(logger -> logger.removeFilter(this));
        hooked.clear();
    }

    @Override
    public Result filter(LogEvent line) {
        CaptureLevel level = switch (line.getLevel().getStandardLevel()) {
            case OFF, FATAL, ERROR -> CaptureLevel.ERROR;
            case WARN -> CaptureLevel.WARN;
            case INFO -> CaptureLevel.INFO;
            case DEBUG -> CaptureLevel.DEBUG;
            case TRACE, ALL -> CaptureLevel.OFF;
        };
        listener.logged(
                level,
                Objects.requireNonNullElse(line.getLoggerName(), ""),
                () -> line.getMessage().getFormattedMessage(),
                line.getThrown());
        return Result.NEUTRAL;
    }
}
