package io.etltrail.console;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one request.
 *
 * @param headers the HTTP headers, including Content-Type. Pages are in UTF-8.
 * @param fault why the store could not be read, for the server's own logging. Null if it could be read, or if the same
 *     fault was given in the last minute.
 */
public record Response(
        int status,
        Map<String, String> headers,
        Body body,
        @Nullable String fault) {
    private static final String POLICY = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    /**
     * Writes the response's content. A download reads the store while it is written. If this throws, the server must
     * abort the connection, so that a partial file does not look complete.
     */
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    /**
     * Creates a text response of that media type, with headers that forbid inline scripts, content sniffing and
     * caching.
     */
    public static Response of(int status, String type, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return of(status, type + "; charset=utf-8", out -> out.write(bytes));
    }

    /** Creates a response with the same headers, for content that is produced while it is sent. */
    public static Response of(int status, String contentType, Body body) {
        return new Response(
                status,
                Map.of(
                        "Content-Type", contentType,
                        "Content-Security-Policy", POLICY,
                        "X-Content-Type-Options", "nosniff",
                        "Referrer-Policy", "no-referrer",
                        "Cache-Control", "no-store"),
                body,
                null);
    }

    public Response withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Response(status, Map.copyOf(more), body, fault);
    }

    public Response withFault(String reason) {
        return new Response(status, headers, body, reason);
    }
}
