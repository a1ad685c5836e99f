package io.etltrail.console;

import io.etltrail.console.internal.Routes;
import io.etltrail.query.LogReader;
import org.jspecify.annotations.Nullable;

/**
 * The dashboard: it turns an address into a page. The server that calls it decides who may see the log, and sends only
 * GET and HEAD here. All links are relative, so it can be served under any path that ends in a slash.
 */
public final class Console {
    private final LogReader log;
    private final Routes routes;

    /** It reads as {@link LogReader#failFast} does. */
    public Console(LogReader log) {
        this(log.failFast(), false);
    }

    private Console(LogReader log, boolean linksToMetrics) {
        this.log = log;
        routes = new Routes(log, linksToMetrics);
    }

    /** The same, for a server that has meters at {@code metrics} beside the pages. */
    public Console withMetricsLink() {
        return new Console(log, true);
    }

    /**
     * Any thread may call it. An unknown address and a store that cannot be read get a page too.
     *
     * @param path below the console's own, such as {@code /} or {@code /runs}
     * @param rawQuery what follows the question mark, still encoded
     */
    public Response answer(String path, @Nullable String rawQuery) {
        return answer(path, rawQuery, null);
    }

    /** The same, as JSON if the request's {@code Accept} header asks for that. */
    public Response answer(String path, @Nullable String rawQuery, @Nullable String accept) {
        return routes.answer(path, rawQuery, accept);
    }
}
