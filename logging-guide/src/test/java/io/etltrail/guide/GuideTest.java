package io.etltrail.guide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.LocalServer;
import io.etltrail.testing.Product;
import io.etltrail.testing.Servers;
import io.etltrail.testing.Transcript;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Does the guide's tasks in their order, and compares what happens with what the guide shows. */
class GuideTest {

    @TempDir
    Path folder;

    private final Transcript guide = new Transcript(GuideBlocksTest.GUIDE);
    private final Map<String, String> environment = new HashMap<>();
    private final List<JsonNode> notices = new CopyOnWriteArrayList<>();
    private Db shop;
    private Db log;

    @Test
    void fromTheDependencyToProduction() throws Exception {
        FileSystemUtils.copyRecursively(Path.of("input"), folder.resolve("input"));
        try (LocalServer server = Servers.own(Product.POSTGRESQL)) {
            shop = server.server().newDatabase();
            environment.put("SPRING_DATASOURCE_URL", shop.url());
            environment.put("SPRING_DATASOURCE_USERNAME", shop.user());
            logToTheEmbeddedStore();
            makeTheLogsDatabase(server);
            migrateWithFlyway();

            HttpServer webhook = startWebhook();
            try {
                try (RunningShop application = new RunningShop(folder, environment)) {
                    openTheConsole(application);
                    beToldOfAFailure(application);
                    loadBadRowsAgain(application);
                    interruptAnImport(application, "tuesday", 5000, Child::kill);
                }
                try (RunningShop application = new RunningShop(folder, environment)) {
                    seeTheRestart();
                    previewThePurge();
                    interruptAnImport(application, "wednesday", 6000, GuideTest::terminate);
                }
                try (RunningShop application = new RunningShop(folder, environment)) {
                    awaitEveryOrderOnce(6000);
                    seeThePurge();
                    stayUpWithoutTheLogsDatabase(application, server.server().admin());
                }
            } finally {
                webhook.stop(0);
            }
        }
        assertThat(guide.uncheckedCommands()).isEmpty();
    }

    private void logToTheEmbeddedStore() throws Exception {
        try (RunningShop application = new RunningShop(folder, environment, "--etltrail.jdbc.schema-mode=create")) {
            assertThat(application.run("import_orders", "input/monday")).isEqualTo("COMPLETED");
            awaitRuns(Db.embedded(folder.resolve(".etltrail")), "SUCCEEDED");
            shows("show import_orders");
            shows("record 4711");
            terminate(application.process());
        }
        shop.execute("TRUNCATE orders, customer");
    }

    private void makeTheLogsDatabase(LocalServer server) throws IOException {
        Db admin = server.server().admin();
        admin.execute(Files.readAllLines(Path.of("log-db/create.sql")).toArray(String[]::new));
        // The tests' server trusts everybody, which would hide a password that is not passed on.
        Files.writeString(
                Path.of(admin.row("SHOW hba_file")),
                "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
        admin.row("SELECT pg_reload_conf()");
        log = new Db(Product.POSTGRESQL, admin.url().replaceAll("postgres$", "etl_log"), "etl_owner", "owner-secret");
        environment.put("ETLTRAIL_JDBC_URL", log.url());
        environment.put("ETLTRAIL_JDBC_USERNAME", "etl_logger");
        environment.put("ETLTRAIL_JDBC_PASSWORD", "logger-secret");
        shows("doctor");
    }

    private void migrateWithFlyway() throws IOException {
        String print = "schema --dialect postgresql --user etl_logger";
        String file = "log-db/migrations/V1__etltrail.sql";
        assertThat(GuideBlocksTest.GUIDE).content().contains("etltrail " + print + " > " + file);
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(
                folder.resolve(file),
                Transcript.etltrail(folder, environment, print).awaitSuccess());

        Properties settings = new Properties();
        settings.load(new StringReader(
                Files.readString(Path.of("log-db/flyway.conf")).replace("filesystem:", "filesystem:" + folder + "/")));
        settings.put("flyway.url", log.url());
        settings.put("flyway.password", log.password());
        assertThat(Flyway.configure().configuration(settings).load().migrate().migrationsExecuted)
                .isOne();
        shows("doctor");
    }

    private void openTheConsole(RunningShop application) throws Exception {
        assertThat(application.getAnonymously("/etltrail/").statusCode()).isEqualTo(401);
        eventually(() -> assertThat(application.get("/etltrail/").body()).contains("import_orders"));
    }

    private static void checkTheProbes(RunningShop application) throws IOException {
        List<String> probes = Pattern.compile("path: ([^,]+)")
                .matcher(Files.readString(Path.of("kubernetes.yaml")))
                .results()
                .map(path -> path.group(1))
                .toList();
        assertThat(probes).hasSize(3);
        for (String probe : probes) {
            eventually(
                    () -> assertThat(application.getAnonymously(probe).body()).contains("\"UP\""));
        }
    }

    private void beToldOfAFailure(RunningShop application) throws Exception {
        assertThat(application.run("import_orders", "input/missing")).isEqualTo("FAILED");
        awaitNotices("FAILED");
        Transcript.checkLines(
                GuideBlocksTest.blocks("text").get(0).lines().toList(),
                notices.get(0).get("text").asString());
    }

    private void loadBadRowsAgain(RunningShop application) throws Exception {
        application.run("import_orders", "input/monday");
        awaitRuns(log, "FAILED", "SUCCEEDED");
        shows("rejects --unresolved --job import_orders");

        shop.execute("INSERT INTO customer VALUES ('C-3', 'Station Kiosk')");
        assertThat(application.run("repair_orders", "none")).isEqualTo("COMPLETED");
        awaitRuns(log, "FAILED", "SUCCEEDED", "SUCCEEDED");
        shows("record 4711");

        shows("rejects --unresolved --job import_orders --step orders --file rejects.csv");
        String rejects = Files.readString(folder.resolve("rejects.csv"));
        guide.checkNext("cat rejects.csv", rejects);
        writeOrders("corrected", rejects.replace("-7.20", "7.20"));
        application.run("import_orders", "input/corrected");
        awaitRuns(log, "FAILED", "SUCCEEDED", "SUCCEEDED", "SUCCEEDED");
        shows("rejects --unresolved --job import_orders");
        assertThat(shop.number("SELECT COUNT(*) FROM orders")).isEqualTo(5);
    }

    /** Starts an import of 300 orders, and ends the process while its third chunk waits for a lock. */
    private void interruptAnImport(RunningShop application, String day, int first, Consumer<Child> end)
            throws IOException, SQLException {
        writeOrders(
                day,
                IntStream.range(first, first + 300)
                        .mapToObj(number -> number + ",C-1,1.00\n")
                        .collect(Collectors.joining("", "number,customer,amount\n", "")));
        try (Connection other = shop.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("INSERT INTO orders VALUES (" + (first + 250) + ", 'C-1', 1)");
            application.startWithoutWaiting("import_orders", "input/" + day);
            eventually(() -> assertThat(shop.number("SELECT COUNT(*) FROM pg_locks WHERE NOT granted"))
                    .isOne());
            end.accept(application.process());
            other.rollback();
        }
    }

    private void seeTheRestart() {
        awaitEveryOrderOnce(5000);
        awaitRuns(log, "FAILED", "SUCCEEDED", "SUCCEEDED", "SUCCEEDED", "ABANDONED", "SUCCEEDED");
        shows("runs --limit 2");
        awaitNotices("FAILED", "DIED", "RECOVERED");
    }

    private void previewThePurge() {
        log.execute("UPDATE etl_run_log SET started_at = started_at - interval '40 days',"
                + " ended_at = ended_at - interval '40 days' WHERE master_id = 2");
        shows("purge --records 30d --rejects 180d --runs 730d --dry-run");
    }

    private void seeThePurge() {
        eventually(() -> assertThat(log.rows("SELECT outcome FROM etl_records WHERE master_id = 2"))
                .containsExactly("REJECTED", "REJECTED"));
    }

    private void stayUpWithoutTheLogsDatabase(RunningShop application, Db admin) throws Exception {
        admin.execute(
                "ALTER DATABASE etl_log ALLOW_CONNECTIONS false",
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'etl_log'");
        writeOrders("thursday", "number,customer,amount\n7000,C-1,1.00\n");

        assertThat(application.run("import_orders", "input/thursday")).isEqualTo("COMPLETED");
        checkTheProbes(application);
    }

    private void awaitEveryOrderOnce(int first) {
        String range = " BETWEEN '" + first + "' AND '" + (first + 299) + "'";
        eventually(() -> assertThat(log.row("SELECT COUNT(*), COUNT(DISTINCT record_key) FROM etl_records"
                        + " WHERE outcome = 'INSERTED' AND record_key" + range))
                .isEqualTo("300|300"));
        assertThat(shop.number("SELECT COUNT(*) FROM orders WHERE number" + range))
                .isEqualTo(300);
        assertThat(log.number("SELECT COUNT(*) FROM etl_records WHERE outcome = 'IN_DOUBT'"))
                .isZero();
    }

    private HttpServer startWebhook() throws IOException {
        HttpServer webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", request -> {
            notices.add(JsonMapper.shared()
                    .readTree(new String(request.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
            request.sendResponseHeaders(204, -1);
            request.close();
        });
        webhook.start();
        environment.put(
                "ETLTRAIL_NOTIFY_WEBHOOK",
                "http://127.0.0.1:" + webhook.getAddress().getPort() + "/hook");
        return webhook;
    }

    private void awaitNotices(String... kinds) {
        eventually(() -> assertThat(notices)
                .extracting(notice -> notice.get("kind").asString())
                .containsSubsequence(kinds));
    }

    private void writeOrders(String day, String lines) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("input/" + day)).resolve("orders.csv"), lines);
    }

    private void shows(String arguments) {
        try (Child command = Transcript.etltrail(folder, environment, arguments)) {
            command.awaitExit();
            guide.checkNext("etltrail " + arguments, command.output());
        }
    }

    private static void terminate(Child process) {
        process.signal("TERM");
        process.awaitExit();
    }

    private static void awaitRuns(Db store, String... statuses) {
        eventually(() -> assertThat(store.rows("SELECT status FROM etl_runs ORDER BY master_id"))
                .containsExactly(statuses));
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1))
                .ignoreException(IllegalStateException.class)
                .untilAsserted(assertion);
    }
}
