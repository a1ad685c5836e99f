package io.etltrail.benchmarks;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.util.FileSize;
import java.nio.file.Path;

/** The other peer for files: a Logback context with one buffered file appender. */
final class Logback implements AutoCloseable {
    private final LoggerContext context = new LoggerContext();
    private final Logger logger = context.getLogger("records");

    Logback(Path path, String pattern, boolean async) {
        context.setMDCAdapter(new LogbackMDCAdapter());
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setPattern(pattern + "%nopex");
        encoder.start();
        FileAppender<ILoggingEvent> file = new FileAppender<>();
        file.setContext(context);
        file.setFile(path.toString());
        file.setEncoder(encoder);
        file.setImmediateFlush(false);
        file.setBufferSize(FileSize.valueOf("256 kb"));
        file.start();
        logger.addAppender(async ? behindQueue(file) : file);
    }

    /** It drops nothing, and is waited for at the end. */
    private AsyncAppender behindQueue(FileAppender<ILoggingEvent> file) {
        AsyncAppender queue = new AsyncAppender();
        queue.setContext(context);
        queue.setQueueSize(262_144);
        queue.setDiscardingThreshold(0);
        queue.setMaxFlushTime(0);
        queue.addAppender(file);
        queue.start();
        return queue;
    }

    Logger logger() {
        return logger;
    }

    /** Returns once all that was logged is written. */
    @Override
    public void close() {
        context.stop();
    }
}
