package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.sun.net.httpserver.HttpServer;
import io.etltrail.EtlTrail;
import io.etltrail.Watermark;
import io.etltrail.micrometer.MicrometerObserver;
import io.etltrail.testing.Child;
import io.etltrail.testing.Processes;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files in {@code ops}, on a real Prometheus. */
class PrometheusTest {

    private static final Path OPS = Path.of(System.getProperty("project.root"), "ops");

    @TempDir
    Path home;

    @Test
    void theRulesPassTheirTests() {
        String promtool = Processes.require("promtool").toString();
        new Child(home, List.of(promtool, "test", "rules", OPS + "/prometheus-rules-test.yml")).awaitSuccess();
    }

    @Test
    void everyPanelHasDataAndRealFailuresRaiseAlerts() throws Exception {
        Processes.require("prometheus");
        Month.logInto(home);
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        HttpServer application = serve(registry);
        try (Served served = Served.on(home);
                EtlTrail trail = EtlTrail.builder()
                        .home(home)
                        .observer(MicrometerObserver.of(registry))
                        .open()) {
            try (Prometheus prometheus =
                    start(served.port(), application.getAddress().getPort())) {
                List<String> queries = queries();
                await().atMost(Duration.ofSeconds(60))
                        .pollInterval(Duration.ofMillis(300))
                        .untilAsserted(() -> {
                            trail.run("live", run -> {
                                run.window(Watermark.of("ids", 0, 0), System::currentTimeMillis);
                                run.step("copy", step -> step.inserted(5));
                            });
                            for (String query : queries) {
                                assertThat(prometheus.query(query)).as(query).contains("\"value\"");
                            }
                        });
            }
        } finally {
            application.stop(0);
        }
    }

    /** Each panel's query for each source that can answer it, and the alerts that the month must raise. */
    private static List<String> queries() throws IOException {
        List<String> queries = new ArrayList<>();
        try (JsonParser json = new JsonFactory()
                .createParser(OPS.resolve("grafana-dashboard.json").toFile())) {
            while (json.nextToken() != null) {
                if (json.currentToken() == JsonToken.VALUE_STRING && "expr".equals(json.currentName())) {
                    String query = json.getText().replace("$job_name", ".*").replaceAll("\\$__\\w+", "1m");
                    if (!query.contains("etl_retries")) {
                        queries.add(query.replace("$source", "etltrail"));
                    }
                    queries.add(query.replace("$source", "application"));
                }
            }
        }
        assertThat(queries).hasSizeGreaterThan(25);
        queries.add("ALERTS{alertname='EtlJobFailed', job_name='load_orders'}");
        queries.add("ALERTS{alertname='EtlJobLate', job_name='fetch_exchange_rates'}");
        queries.add("ALERTS{alertname='EtlJobSlow', job_name='refresh_warehouse'}");
        queries.add("count(ALERTS{job_name!='load_orders'}) == 2");
        return queries;
    }

    private Prometheus start(int dashboardPort, int applicationPort) throws IOException {
        return new Prometheus(home, """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: ['%s/prometheus-rules.yml']
                scrape_configs:
                  - {job_name: etltrail, static_configs: [{targets: ['127.0.0.1:%d']}]}
                  - {job_name: application, static_configs: [{targets: ['127.0.0.1:%d']}]}
                """.formatted(OPS, dashboardPort, applicationPort));
    }

    private static HttpServer serve(PrometheusMeterRegistry registry) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/metrics", exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4");
            exchange.sendResponseHeaders(200, 0);
            registry.scrape(exchange.getResponseBody());
            exchange.close();
        });
        server.start();
        return server;
    }
}
