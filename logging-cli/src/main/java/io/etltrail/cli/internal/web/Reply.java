package io.etltrail.cli.internal.web;

import com.sun.net.httpserver.HttpExchange;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** The answer to one request. */
record Reply(HttpExchange exchange) {

    private static final int NO_BODY = -1;

    boolean hasBegun() {
        return exchange.getResponseCode() > 0;
    }

    void text(int status, String text) throws IOException {
        send(status, "text/plain", text);
    }

    void send(int status, String type, String text) throws IOException {
        byte[] body = text.getBytes(StandardCharsets.UTF_8);
        if (begin(status, type, body.length == 0 ? NO_BODY : body.length)) {
            exchange.getResponseBody().write(body);
        }
    }

    /** Streams a file of any length. */
    void download(String fileName, String type, Consumer<PrintWriter> content) throws IOException {
        exchange.getResponseHeaders().set("Content-Disposition", "attachment; filename=\"" + fileName + "\"");
        if (begin(200, type, 0)) {
            PrintWriter out = new PrintWriter(
                    new BufferedWriter(new OutputStreamWriter(exchange.getResponseBody(), StandardCharsets.UTF_8)));
            content.accept(out);
            out.flush();
        }
    }

    /** Returns whether a body is to follow. */
    private boolean begin(int status, String type, int length) throws IOException {
        int sent = exchange.getRequestMethod().equals("HEAD") ? NO_BODY : length;
        exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
        exchange.sendResponseHeaders(status, sent);
        return sent != NO_BODY;
    }
}
