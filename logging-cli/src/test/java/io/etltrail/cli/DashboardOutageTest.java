package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.console.Console;
import io.etltrail.console.Response;
import io.etltrail.query.LogReader;
import io.etltrail.testing.Db;
import io.etltrail.testing.LocalServer;
import io.etltrail.testing.Product;
import io.etltrail.testing.Servers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages while their database is away, and after it is back. */
class DashboardOutageTest {
    @TempDir
    Path home;

    @Test
    void aPageGivesTheReasonInTimeAndNeverShowsALiveJobAsDead() throws IOException {
        try (LocalServer server = Servers.own(Product.POSTGRESQL)) {
            Db store = server.server().newDatabase();
            try (EtlTrail trail = EtlTrail.builder()
                            .home(home)
                            .jdbc(store.url(), store.user(), store.password())
                            .heartbeat(Duration.ofMillis(250))
                            .open();
                    LogReader log = LogReader.open(trail)) {
                Run run = trail.job("load").start();
                trail.flush();
                Console console = new Console(log);
                assertThat(text(console.answer("/", null))).contains("RUNNING");

                server.freeze(true);
                long start = System.nanoTime();
                Response frozen;
                try {
                    frozen = console.answer("/", null);
                } finally {
                    server.freeze(false);
                }
                assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(10));
                assertThat(frozen.status()).isEqualTo(503);
                assertThat(frozen.headers()).containsKey("Retry-After");
                assertThat(text(frozen)).contains("does not answer", "http-equiv=\"refresh\"");
                assertRecoversWithTheJobRunning(console);

                // The job backs off meanwhile, so the page is the first to find the store again.
                server.stop();
                await().during(Duration.ofSeconds(2))
                        .until(() -> console.answer("/", null).status() == 503);
                assertThat(text(console.answer("/", null, "application/json"))).contains("\"reason\"", "refused");
                server.start();
                assertRecoversWithTheJobRunning(console);
                run.succeed();
            }
        }
    }

    @Test
    void aNulInTheAddressFindsNothingUnlessItWasLogged() throws IOException {
        Db store = Product.POSTGRESQL.newDatabase(home);
        try (EtlTrail trail = EtlTrail.builder()
                        .home(home)
                        .jdbc(store.url(), store.user(), store.password())
                        .open();
                LogReader log = LogReader.open(trail)) {
            trail.run(
                    "load", run -> run.step("copy", step -> step.record("A\0B").rejected("E1", "has a NUL")));
            trail.flush();
            Console console = new Console(log);
            for (String address : List.of("/job?name=lo%00ad", "/run?id=%00", "/rejects?run=a%00", "/runs?job=%00")) {
                String[] parts = address.split("\\?", 2);
                assertThat(console.answer(parts[0], parts[1]).status())
                        .as(address)
                        .isIn(400, 404);
            }
            assertThat(console.answer("/job", "name=lo%00ad").status()).isEqualTo(404);
            assertThat(text(console.answer("/record", "key=A%00B"))).contains("has a NUL");
            assertThat(console.answer("/record", "key=A%00&kind=%00").status()).isEqualTo(200);
        }
    }

    private static void assertRecoversWithTheJobRunning(Console console) throws IOException {
        Response first = await().atMost(Duration.ofSeconds(20))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> console.answer("/", null), response -> response.status() == 200);
        assertThat(text(first)).contains("RUNNING").doesNotContain("UNRESPONSIVE");
    }

    private static String text(Response response) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        response.body().writeTo(bytes);
        return bytes.toString(StandardCharsets.UTF_8);
    }
}
