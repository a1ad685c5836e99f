package io.etltrail.providers.internal.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;

/** An HTTP server on loopback that keeps the events which it accepts. */
final class Collector implements AutoCloseable {
    final List<JsonNode> events = new CopyOnWriteArrayList<>();
    volatile ToIntFunction<JsonNode> answer = event -> 201;
    volatile String requiredKey;
    private final HttpServer server;

    Collector() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/api/v1/lineage", this::take);
        server.start();
    }

    private void take(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode event = new ObjectMapper().readTree(exchange.getRequestBody());
            boolean isLetIn = requiredKey == null
                    || ("Bearer " + requiredKey)
                            .equals(exchange.getRequestHeaders().getFirst("Authorization"));
            int status = isLetIn ? answer.applyAsInt(event) : 401;
            if (status == 201) {
                events.add(event);
            }
            exchange.sendResponseHeaders(status, -1);
        }
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Such as {@code START job.step}. */
    List<String> titles() {
        return events.stream().map(Collector::title).toList();
    }

    JsonNode event(String title) {
        return events.get(titles().indexOf(title));
    }

    static String title(JsonNode event) {
        return event.path("eventType").asText() + " " + event.at("/job/name").asText();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
