package io.etltrail.cli.internal.serve;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.etltrail.EtlTrailException;
import io.etltrail.console.Console;
import io.etltrail.console.Response;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.query.LogReader;
import io.etltrail.query.StoreUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** The HTTP server of {@code etltrail serve}. It answers only GET and HEAD requests that pass the access control. */
public final class Dashboard implements AutoCloseable {
    /** Each has one connection to the store while it works. */
    private static final int THREADS = 8;

    private static final int NO_BODY = -1;
    private static final int ANY_LENGTH = 0;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final AccessControl access;
    private final Console console;
    private final StoreMetrics metrics;
    private final Consumer<String> faults;

    private Dashboard(HttpServer server, LogReader log, AccessControl access, Consumer<String> faults) {
        this.server = server;
        this.access = access;
        this.faults = faults;
        LogReader guarded = log.failFast();
        console = new Console(guarded).withMetricsLink();
        metrics = new StoreMetrics(guarded);
    }

    /** Starts the server. Errors in reading the store are passed to {@code faults}, as well as shown on the page. */
    public static Dashboard start(
            InetSocketAddress address, LogReader log, AccessControl access, Consumer<String> faults) {
        // The JDK's defaults delay each answer by 40 ms, and let a client that sends nothing keep a thread.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "20");
        try {
            Dashboard dashboard = new Dashboard(HttpServer.create(address, 0), log, access, faults);
            dashboard.server.setExecutor(dashboard.threads);
            dashboard.server.createContext("/", dashboard::handle);
            dashboard.server.start();
            return dashboard;
        } catch (IOException e) {
            throw new EtlTrailException(
                    "Cannot listen on " + address.getHostString() + " port " + address.getPort() + ": "
                            + Redactor.PLAIN.rootCause(e) + ". Try another --port.",
                    e);
        }
    }

    public String url() {
        InetAddress address = server.getAddress().getAddress();
        String host = address.isAnyLocalAddress() ? "localhost" : address.getHostAddress();
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + server.getAddress().getPort() + "/";
    }

    /** If it throws, the exchange is not closed and the connection is cut, so half a download does not look whole. */
    private void handle(HttpExchange exchange) throws IOException {
        Response response;
        try {
            response = answer(exchange);
        } catch (RuntimeException e) {
            String reason =
                    e instanceof EtlTrailException ? String.valueOf(e.getMessage()) : Redactor.PLAIN.rootCause(e);
            response = text(503, "The log cannot be read: " + reason).withFault(reason);
        }
        if (response.fault() != null) {
            faults.accept(response.fault());
        }
        response.headers().forEach(exchange.getResponseHeaders()::set);
        boolean isHead = exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(response.status(), isHead ? NO_BODY : ANY_LENGTH);
        try {
            if (!isHead) {
                response.body().writeTo(exchange.getResponseBody());
            }
        } catch (StoreUnavailableException e) {
            faults.accept(String.valueOf(e.getMessage()));
            throw e;
        }
        exchange.close();
    }

    private Response answer(HttpExchange exchange) {
        Headers asked = exchange.getRequestHeaders();
        if (!access.knows(asked.getFirst("Host"))) {
            return text(403, "The dashboard does not know this host name. Start it with --allow-host NAME.");
        }
        if (!access.admits(asked.getFirst("Authorization"))) {
            return text(401, "Give the dashboard's password, with any user name.")
                    .withHeader("WWW-Authenticate", "Basic realm=\"EtlTrail\", charset=\"UTF-8\"");
        }
        if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
            return text(405, "The dashboard is read-only.").withHeader("Allow", "GET, HEAD");
        }
        String path = String.valueOf(exchange.getRequestURI().getPath());
        return path.equals("/metrics")
                ? Response.of(200, "text/plain; version=0.0.4", metrics.scrape())
                : console.answer(path, exchange.getRequestURI().getRawQuery(), asked.getFirst("Accept"));
    }

    private static Response text(int status, String sentence) {
        return Response.of(status, "text/plain", sentence + "\n");
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
