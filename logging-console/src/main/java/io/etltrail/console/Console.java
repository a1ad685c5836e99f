package io.etltrail.console;

import io.etltrail.console.internal.Routes;
import io.etltrail.query.LogReader;
import org.jspecify.annotations.Nullable;

/**
 * The dashboard, independent of any HTTP server: it turns a request's path and query into a response. The calling
 * server must decide who may see the log, and pass on only GET and HEAD requests. All links are relative, so the
 * dashboard can be served under any path that ends in a slash.
 */
public final class Console {
    private final LogReader log;
    private final Routes routes;

    /**
     * Creates a console that reads through {@link LogReader#failFast}, so that no page hangs on a store that has
     * stopped answering.
     */
    public Console(LogReader log) {
        this(log.failFast(), false);
    }

    private Console(LogReader log, boolean linksToMetrics) {
        this.log = log;
        routes = new Routes(log, linksToMetrics);
    }

    /**
     * Returns a console whose pages also link to {@code metrics}, for a server that serves meters at that relative
     * path.
     */
    public Console withMetricsLink() {
        return new Console(log, true);
    }

    /**
     * Answers one request. It is thread-safe. For an unknown address or a store that cannot be read, it returns an
     * error page.
     *
     * @param path the path below the console's own, such as {@code /} or {@code /runs}
     * @param rawQuery what follows the question mark, still URL-encoded
     */
    public Response answer(String path, @Nullable String rawQuery) {
        return answer(path, rawQuery, null);
    }

    /**
     * Like {@link #answer(String, String)}, but returns JSON if {@code accept}, the request's {@code Accept} header,
     * asks for it.
     */
    public Response answer(String path, @Nullable String rawQuery, @Nullable String accept) {
        return routes.answer(path, rawQuery, accept);
    }
}
