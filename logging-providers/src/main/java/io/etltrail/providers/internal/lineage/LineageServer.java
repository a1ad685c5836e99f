package io.etltrail.providers.internal.lineage;

import io.etltrail.providers.internal.SettingsReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/**
 * Posts events to the server. Error messages never quote the server's response, and redirects are not followed, so that
 * the API key cannot leak.
 */
final class LineageServer {
    private static final Duration TIMEOUT = Duration.ofSeconds(25);
    private static final Set<Integer> REFUSALS = Set.of(400, 413, 422);

    private final URI url;
    private final String keyVariable;
    private final String key;

    /** The server has understood the request, and will not take this event. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    LineageServer(SettingsReader settings) {
        url = endpoint(settings);
        // A saved template refers to the same variable.
        keyVariable =
                "ETL_LOG_" + settings.log().name().toUpperCase(Locale.ROOT).replaceAll("\\W", "_") + "_API_KEY";
        key = settings.text(
                "api-key",
                Objects.requireNonNullElse(System.getenv(keyVariable), "").strip());
        if (!key.matches("[ -~]*")) {
            throw settings.log().mistake("needs an api-key of printable ASCII characters");
        }
    }

    /**
     * The URL appears in the journal and in messages, so a login or query, which could contain a secret, is refused.
     */
    private static URI endpoint(SettingsReader settings) {
        String given = settings.log().required("url").strip();
        try {
            URI url = new URI(given);
            if (given.matches("(?i)https?://[^@?#;]+") && url.getHost() != null && url.getPort() <= 65_535) {
                return url.getPath().matches("/?") ? url.resolve("/api/v1/lineage") : url;
            }
        } catch (URISyntaxException quotesTheUrl) {
            // It is refused below.
        }
        throw settings.log()
                .mistake("needs a url such as http://localhost:5000, with no login or query. A key goes into api-key");
    }

    URI url() {
        return url;
    }

    void post(byte[] event) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(TIMEOUT)
                .header("User-Agent", "EtlTrail")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(event));
        if (!key.isEmpty()) {
            request.header("Authorization", "Bearer " + key);
        }
        int status = send(request.build());
        String answer = "It answered " + status;
        if (REFUSALS.contains(status)) {
            throw new Refusal(answer + ".");
        } else if ((status == 401 || status == 403) && key.isEmpty()) {
            throw new IOException(
                    answer + ", and the log has no api-key. A journal keeps none, so a replay needs it in "
                            + keyVariable + ".");
        } else if (status / 100 != 2) {
            throw new IOException(answer + (status / 100 == 3 ? ", and redirects are not followed." : "."));
        }
    }

    private static int send(HttpRequest request) throws IOException, InterruptedException {
        try {
            // The request's timeout covers only the headers, so the body is not read.
            HttpResponse<InputStream> answer = Lazy.CLIENT.send(request, HttpResponse.BodyHandlers.ofInputStream());
            answer.body().close();
            return answer.statusCode();
        } catch (IOException mayQuoteTheAnswer) {
            throw new IOException(
                    "It could not be reached (" + mayQuoteTheAnswer.getClass().getSimpleName() + ").");
        }
    }

    /** Creates the client on first use, on the log's delivery thread, because setting up TLS is slow. */
    private static final class Lazy {
        static final HttpClient CLIENT =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }
}
