package io.etltrail.cli;

import io.etltrail.cli.internal.serve.AccessControl;
import io.etltrail.cli.internal.serve.Dashboard;
import io.etltrail.query.LogReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;

/** A dashboard on a free port of loopback. */
record Served(Dashboard dashboard) implements AutoCloseable {

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static Served on(Path home) {
        return on(home, new AccessControl(List.of(), null));
    }

    static Served on(Path home, AccessControl gate) {
        return on(LogReader.builder().home(home).open(), gate);
    }

    static Served on(LogReader log, AccessControl gate) {

        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        return new Served(Dashboard.start(anyPort, log, gate, System.err::println));
    }

    /** The headers are names and values in turn. */
    static HttpResponse<String> fetch(String url, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url));
        return CLIENT.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    String url(String page) {
        return dashboard.url() + page;
    }

    int port() {
        return URI.create(dashboard.url()).getPort();
    }

    HttpResponse<String> get(String page) throws IOException, InterruptedException {
        return fetch(url(page));
    }

    @Override
    public void close() {
        dashboard.close();
    }
}
