package io.etltrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Step;
import io.etltrail.cli.internal.serve.AccessControl;
import io.etltrail.query.LogReader;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The pages and the metrics, behind the password, on each database server. -Ddatabases=mysql narrows them. */
@ParameterizedClass(allowZeroInvocations = true)
@MethodSource("products")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PagesOnEachDatabaseTest {
    private static final String PASSWORD = "only for this test";
    private static final String LOGIN =
            "Basic " + Base64.getEncoder().encodeToString(("anyone:" + PASSWORD).getBytes(UTF_8));
    private static final Pattern LINK = Pattern.compile("href=\"([^\"#][^\"]*)");

    private static Nights nights;
    private static LogReader log;
    private static Served served;
    private static Prometheus prometheus;
    private static Run partitioned;
    private static Run chatty;
    private static Run payments;
    private static Run live;

    @Parameter
    Product product;

    static Stream<Product> products() {
        return Stream.of(Product.values())
                .filter(each -> each != Product.SQLITE)
                .filter(each -> System.getProperty("databases", each.id()).contains(each.id()));
    }

    @BeforeParameterizedClassInvocation
    static void serve(Product product, @TempDir Path home) throws IOException {
        Db db = product.newDatabase(home);
        log = LogReader.builder().jdbc(db.url(), db.user(), db.password()).open();
        served = Served.on(log, new AccessControl(List.of(), PASSWORD));
        // It starts first, since it takes five seconds to find its targets.
        prometheus = new Prometheus(home, """
                global: {scrape_interval: 1s}
                scrape_configs:
                  - job_name: etltrail
                    basic_auth: {username: prometheus, password: '%s'}
                    static_configs: [{targets: ['127.0.0.1:%d']}]
                  - {job_name: stranger, static_configs: [{targets: ['127.0.0.1:%2$d']}]}
                """.formatted(PASSWORD, served.port()));
        Month.logInto(EtlTrail.builder().home(home).jdbc(db.url(), db.user(), db.password()), db, 5);
        nights = new Nights(EtlTrail.builder().home(home).jdbc(db.url(), db.user(), db.password()));
        partitioned = nights.partitioned(true);
        chatty = nights.chatty(120);
        nights.payments(home, 3);
        payments = nights.payments(home, 4);
        nights.extracting(1_000);
        Step extract = nights.stillExtracting(Duration.ofSeconds(1_000));
        extract.inserted(25_000);
        live = extract.run();
        nights.trail.flush();
    }

    /** It also runs for a database that was skipped. */
    @AfterParameterizedClassInvocation
    static void close() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {prometheus, served, log, nights}) {
            if (each != null) {
                each.close();
            }
        }
        prometheus = null;
        served = null;
        log = null;
        nights = null;
    }

    @Test
    void everySortOfLinkLeadsToAPageThatAlsoGivesJsonAndNeedsThePassword() throws Exception {
        Deque<String> waiting = new ArrayDeque<>(List.of("./"));
        Stream.of(partitioned, chatty, payments, live).forEach(run -> waiting.add("run?id=" + run.id()));
        Set<String> sorts = new HashSet<>();
        while (!waiting.isEmpty()) {
            String address = waiting.pop();
            HttpResponse<String> page = get(address, "text/html");
            assertThat(served.get(address).statusCode()).as(address).isEqualTo(401);
            if (page.headers().firstValue("Content-Type").orElseThrow().startsWith("text/html")) {
                try (JsonParser json = new JsonFactory().createParser(json(address))) {
                    assertThat(json.nextToken()).as(address).isEqualTo(JsonToken.START_OBJECT);
                    assertThat(json.skipChildren().nextToken()).as(address).isNull();
                }
                LINK.matcher(page.body())
                        .results()
                        .map(link -> link.group(1)
                                .replace("&amp;", "&")
                                .replace("&#x3D;", "=")
                                .replaceFirst("#.*", ""))
                        .filter(link -> sorts.add(link.replaceAll("=[^&]*", "")))
                        .forEach(waiting::add);
            }
        }

        assertThat(sorts.stream().map(sort -> sort.replaceAll("\\?.*", "")))
                .contains(
                        "runs",
                        "job",
                        "run",
                        "steps",
                        "events",
                        "compare",
                        "rejects",
                        "rejects.csv",
                        "record",
                        "metrics");
    }

    @Test
    void aRunsPagesTellTheSameOnEveryDatabase() throws Exception {
        assertThat(html("run?id=" + partitioned.id()))
                .contains("worker:partition117 / write", "2 failed, 198 succeeded; median 8.0 s", "99,240", "publish");
        assertThat(html("record?key=M-117")).contains("in the step <strong>worker:partition117 / write</strong>");
        assertThat(html("rejects?run=" + partitioned.id())).contains("worker:partition117 / write");
        assertThat(html("run?id=" + payments.id()))
                .contains("breached header count", "was loaded before", "1,197.60", "bank.db", "payments.csv");
        assertThat(json("run?id=" + payments.id()))
                .contains(
                        "\"amount\" : \"1200.60\"",
                        "\"table_name\" : \"payment\"",
                        "\"write_ms\" : 9000",
                        "\"expectation\" : \"header count\"");
        await().untilAsserted(
                        () -> assertThat(html("run?id=" + live.id())).contains("25,000 of the usual 100,000 rows"));
        assertThat(json("events?kind=OnWarning&run=" + chatty.id())).contains("\"event_total\" : 1,", "Quota_A");
        assertThat(html("compare?second=load_orders")).contains("the median of 4 earlier successes");
        assertThat(html("record?key=O-70412")).contains("customer C-1017 is not in the table customer");
    }

    @Test
    void aMistakeInAnAddressIsExplained() throws Exception {
        String run = "?run=" + partitioned.id();
        for (String address : List.of(
                "steps" + run + "&after=-1",
                "steps" + run + "&show=x",
                "events" + run + "&order=x",
                "compare?second=1&show=x")) {
            assertThat(fetch(address, "text/html").statusCode()).as(address).isEqualTo(400);
        }
        for (String address : List.of(
                "steps" + run + "&partitions=x",
                "events" + run + "&step=x",
                "events" + run + "&after=x",
                "compare?second=1")) {
            assertThat(fetch(address, "text/html").statusCode()).as(address).isEqualTo(404);
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void prometheusScrapesWithThePasswordAndNotWithout() {
        await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
            for (String query : List.of(
                    "up{job='stranger'} == 0",
                    "etl_run_last_status{job='etltrail', job_name='load_orders', status='FAILED'} == 1",
                    "etl_run_last_rows{job_name='meter_readings', outcome='INSERTED'} == 99240",
                    "etl_run_active{job_name='extract_sales'} == 1",
                    "etl_run_late{job_name='fetch_exchange_rates'} == 1")) {
                assertThat(prometheus.query(query)).as(query).contains("\"value\"");
            }
        });
    }

    private static String html(String address) throws Exception {
        return get(address, "text/html").body();
    }

    private static String json(String address) throws Exception {
        return get(address, "application/json").body();
    }

    private static HttpResponse<String> get(String address, String type) throws Exception {
        HttpResponse<String> answer = fetch(address, type);
        assertThat(answer.statusCode()).as(address + ": " + answer.body()).isEqualTo(200);
        return answer;
    }

    private static HttpResponse<String> fetch(String address, String type) throws Exception {
        return Served.fetch(served.url(address.replaceFirst("^\\./", "")), "Authorization", LOGIN, "Accept", type);
    }
}
