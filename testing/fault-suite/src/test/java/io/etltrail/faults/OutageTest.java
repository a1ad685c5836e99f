package io.etltrail.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.LocalServer;
import io.etltrail.testing.Product;
import io.etltrail.testing.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The log's database goes away. In each case the job reaches its end while it is still away, in a heap of 128 MB. */
class OutageTest extends FaultTest {

    private static final Duration DELIVERY = Duration.ofMinutes(10);

    private LocalServer server;
    private Db store;

    @BeforeEach
    void startServer() {
        server = Servers.own(Product.POSTGRESQL);
        store = server.server().newDatabase();
    }

    @AfterEach
    void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void downAtTheStart() {
        server.stop();

        String output = loader().start(folder).awaitSuccess();

        assertThat(output).contains("Cannot write to the log 'store'", "Not all has reached", "etltrail replay --home");
        try (Child doctor = etltrail(store, "doctor", "--home", "home", "--url", store.url())) {
            assertThat(doctor.awaitExit()).isOne();
            assertThat(doctor.output())
                    .contains("FAULT connection", "Its process is gone", "-> etltrail replay --home");
        }
        server.start();
        replay(store);
        assertWhole(store, 1, Scale.OUTAGE_RECORDS);
        etltrail(store, "doctor", "--home", "home", "--url", store.url()).awaitSuccess();
    }

    @Test
    void stoppedInTheMiddleAndBackBeforeTheEnd() {
        try (Child job = loader().with("pause", "50000," + Scale.OUTAGE_RECORDS).start(folder)) {
            resumeAfter(job, server::stop);
            job.awaitOutput("paused at " + Scale.OUTAGE_RECORDS + ".");
            server.start();
            job.tell("");

            assertThat(job.awaitExit(DELIVERY)).isZero();
        }
        assertWhole(store, 1, Scale.OUTAGE_RECORDS);
    }

    @Test
    void frozenInTheMiddle() {
        try (Child job = loader().with("pause", "50000").start(folder)) {
            resumeAfter(job, () -> server.freeze(true));
            job.awaitOutput("done, lost 0");
            if (!Scale.LONG) {
                server.freeze(false); // Spares CI the half minute in which the exit gives up on it.
            }

            assertThat(job.awaitExit()).isZero();
        }
        server.freeze(false);
        replay(store);
        assertWhole(store, 1, Scale.OUTAGE_RECORDS);
    }

    @Test
    void theRepliesToCommitsAreLost() throws Exception {
        try (ReplyEater proxy = new ReplyEater(server.port())) {
            Db throughProxy = new Db(
                    store.product(), store.url().replace(":" + server.port(), ":" + proxy.port()), store.user(), "");

            List<String> pauses =
                    IntStream.rangeClosed(1, 9).mapToObj(i -> i + "0000").toList();
            try (Child job = new Loader("job", 100_000)
                    .loggingTo(throughProxy)
                    .with("pause", String.join(",", pauses))
                    .start(folder)) {
                // It flushes at each pause, or a busy machine could deliver everything in one or two commits.
                pauses.forEach(pause -> job.tell("h\n"));
                job.awaitSuccess();
            }

            assertThat(proxy.eaten()).isGreaterThan(2);
        }
        assertWhole(store, 1, 100_000);
    }

    @Test
    void killedWhileItSearchesForRefusedRows() {
        etltrail(store, "schema", "--apply", "--url", store.url()).awaitSuccess();
        store.execute(
                "ALTER TABLE " + store.successTable() + " ADD CONSTRAINT picky CHECK (record_key NOT LIKE '%77')");
        server.stop();
        new Loader("job", 20_000).loggingTo(store).start(folder).awaitSuccess();
        server.start();

        for (int kill = 0; kill < 3; kill++) {
            long stored = store.number("SELECT COUNT(*) FROM etl_records");
            try (Child replay = etltrail(store, "replay", "--home", home().toString())) {
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(10))
                        .until(() -> store.number("SELECT COUNT(*) FROM etl_records") > stored);
                replay.kill();
            }
            assertThat(store.number("SELECT COUNT(*) FROM etl_refused"))
                    .as("rows still to try")
                    .isGreaterThan(200);
        }
        store.execute("ALTER TABLE " + store.successTable() + " DROP CONSTRAINT picky");
        replay(store);

        assertWhole(store, 1, 20_000);
    }

    @Test
    void twoProcessesReplayOneJournal() throws Exception {
        server.stop();
        new Loader("job", 150_000).loggingTo(store).start(folder).awaitSuccess();
        server.start();
        // The lock keeps two from one folder, so one of them gets a copy, as after a restore.
        new Child(folder, List.of("cp", "-r", "home", "copy")).awaitSuccess();

        List<Child> replays = new ArrayList<>();
        for (Path home : List.of(home(), home(), folder.resolve("copy"))) {
            replays.add(etltrail(store, "replay", "--home", home.toString()));
        }
        replays.forEach(Child::awaitSuccess);

        assertWhole(store, 1, 150_000);
        assertThat(store.number("SELECT COUNT(*) FROM etl_refused")).isZero();
    }

    private Loader loader() {
        return new Loader("job", Scale.OUTAGE_RECORDS).loggingTo(store);
    }

    private void resumeAfter(Child job, Runnable fault) {
        job.awaitOutput("paused at 50000.");
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(10))
                .ignoreExceptions()
                .until(() -> store.number("SELECT COUNT(*) FROM etl_records") > 0);
        fault.run();
        job.tell("");
    }
}
