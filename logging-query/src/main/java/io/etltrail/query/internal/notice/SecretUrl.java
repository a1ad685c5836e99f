package io.etltrail.query.internal.notice;

import io.etltrail.EtlTrailException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;

/**
 * A URL to call that may contain a secret. Errors never quote the URL or the response, and redirects are not followed.
 */
final class SecretUrl {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final URI url;

    SecretUrl(URI url) {
        this.url = url;
    }

    /** Throws {@link EtlTrailException} unless the answer is a success. */
    void call(HttpRequest.Builder request) throws InterruptedException {
        int status;
        try {
            if (url.getUserInfo() != null) {
                byte[] login = url.getUserInfo().getBytes(StandardCharsets.UTF_8);
                request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
            }
            // The timeout covers only the headers, so the body is not read.
            HttpResponse<InputStream> answer = Lazy.CLIENT.send(
                    request.uri(url)
                            .header("User-Agent", "EtlTrail")
                            .timeout(TIMEOUT)
                            .build(),
                    HttpResponse.BodyHandlers.ofInputStream());
            status = answer.statusCode();
            answer.body().close();
        } catch (HttpTimeoutException e) {
            throw new EtlTrailException("It gave no answer within " + TIMEOUT.toSeconds() + " s.");
        } catch (IOException | RuntimeException mayQuoteTheUrl) {
            throw new EtlTrailException(
                    "It could not be reached (" + mayQuoteTheUrl.getClass().getSimpleName() + ").");
        }
        if (status / 100 != 2) {
            throw new EtlTrailException(
                    "It answered " + status + (status / 100 == 3 ? ", and redirects are not followed." : "."));
        }
    }

    /** Creates the client on first use, so that a job that sends nothing does not pay for setting up TLS. */
    private static final class Lazy {
        static final HttpClient CLIENT = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .build();
    }
}
