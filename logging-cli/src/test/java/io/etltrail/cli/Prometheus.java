package io.etltrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.etltrail.testing.Child;
import io.etltrail.testing.Processes;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real Prometheus on a free port of loopback. */
final class Prometheus implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("Listening on.*address=(127\\.0\\.0\\.1:[1-9]\\d*)\\s");

    private final Child process;

    Prometheus(Path folder, String config) throws IOException {
        process = new Child(
                folder,
                List.of(
                        Processes.require("prometheus").toString(),
                        "--config.file=" + Files.writeString(folder.resolve("prometheus.yml"), config),
                        "--storage.tsdb.path=" + folder.resolve("tsdb"),
                        "--scrape.discovery-reload-interval=100ms",
                        "--web.listen-address=127.0.0.1:0"));
    }

    /** The answer's JSON. */
    String query(String query) throws IOException, InterruptedException {
        Matcher address = await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .until(() -> LISTENING.matcher(process.output()), Matcher::find);
        return Served.fetch("http://" + address.group(1) + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
                .body();
    }

    @Override
    public void close() {
        process.close();
    }
}
