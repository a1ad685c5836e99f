package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Count;
import io.etltrail.Erasure;
import io.etltrail.EtlTrail;
import io.etltrail.Notice;
import io.etltrail.Retention;
import io.etltrail.Run;
import io.etltrail.jdbc.internal.manage.Purge;
import io.etltrail.jdbc.internal.manage.StoreAdmin;
import io.etltrail.query.internal.notice.Watcher;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What watchers find in the store, and how they share the telling. */
class WatcherTest extends OnEachDatabase {
    private final HandClock time = new HandClock();
    private EtlTrail trail;
    private Inbox inbox;

    @BeforeEach
    void open() {
        trail = builder().clock(time.clock()).open();
        inbox = new Inbox(storeSettings(), time.clock());
    }

    @AfterEach
    void close() {
        inbox.close();
        trail.close();
    }

    @Test
    void eachNoticeIsToldOnceAndInOrderThroughRacesAndOutages() {
        List<Watcher> watchers = Stream.generate(inbox::newWatcher).limit(3).toList();
        run("a", "broke ü");
        run("a", null);
        run("b", "broke");
        inbox.refuses = notice -> notice.job().equals("a") && notice.kind() == Notice.Kind.FAILED;
        watchers.stream()
                .map(each -> CompletableFuture.runAsync(each::round, work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(inbox.news(watchers.get(0))).containsExactly("FAILED b");

        // The process that has the lease dies, and another takes over once it has run out.
        inbox.refuses = notice -> false;
        setNextTry(Duration.ofMinutes(1));
        Watcher heir = inbox.newWatcher();
        assertThat(inbox.news(heir)).isEmpty();
        setNextTry(Duration.ofMinutes(-1));
        assertThat(inbox.news(heir)).containsExactly("FAILED a", "RECOVERED a");
        assertThat(inbox.news(watchers.get(1))).isEmpty();
        Notice failure = inbox.notices.get(1);
        assertThat(inbox.refusedIds).containsOnly(failure.id());
        assertThat(failure.cause()).endsWith("broke ü");
        assertThat(failure.counts().get(Count.INSERTED)).isEqualTo(3);
        assertThat(inbox.notices.get(2).resolves()).containsExactly(failure.id());

        session(session -> session.update(
                "UPDATE etl_notice SET found_at = ?", Instant.now().minus(Duration.ofDays(8))));
        session(session ->
                new Purge(session, new Retention(null, null, Duration.ofDays(30)), false, total -> true).run());
        assertThat(db.number("SELECT COUNT(*) FROM etl_notice")).isEqualTo(3);
        session(session ->
                new Purge(session, new Retention(null, null, Duration.ofDays(1)), false, total -> true).run());
        assertThat(db.number("SELECT COUNT(*) FROM etl_notice")).isZero();
    }

    @Test
    void oldFailuresAreNoNewsAndAJobThatIsLateAlreadyWaitsForItsNextDeadline() {
        builder()
                .clock(time.clock())
                .expectedInterval("poll", Duration.ofHours(20))
                .open()
                .close();
        time.pass(Duration.ofDays(1));
        run("before", "broke");
        time.pass(Duration.ofSeconds(1));
        Watcher watcher = inbox.newWatcher();
        run("before", null);
        assertThat(inbox.news(watcher)).isEmpty();

        // These arrive late, as from a journal that is replayed.
        run("long ago", "broke");
        time.pass(Duration.ofHours(23));
        run("over", "broke");
        run("over", null);
        run("standing", "broke");
        time.pass(Duration.ofHours(2));
        assertThat(inbox.news(watcher)).containsExactly("FAILED standing", "LATE poll");
    }

    @Test
    void aSilentRunHasDiedOnceUntilItIsHeardOfAgain() {
        Watcher watcher = inbox.newWatcher();
        run("a", null);
        db.execute(
                "UPDATE etl_run_log SET status = 'RUNNING', ended_at = NULL, journal_id = 'other'",
                "INSERT INTO etl_cursor (journal_id, log_name, reached) VALUES ('other', 'store', 0)");
        heartbeat(false);
        watcher.round();
        heartbeat(true);
        assertThat(inbox.news(watcher)).as("a heartbeat was on its way").isEmpty();
        heartbeat(false);
        assertThat(inbox.news(watcher)).containsExactly("DIED a");
        heartbeat(true);
        assertThat(inbox.news(watcher)).containsExactly("RECOVERED a");
        heartbeat(false);
        assertThat(inbox.news(watcher)).containsExactly("DIED a");
        new StoreAdmin(storeSettings()).abandon(1);
        assertThat(inbox.news(inbox.newWatcher())).isEmpty();
    }

    @Test
    void aRunThatAnExitHasAbandonedHasDiedOnlyOnceItsProcessIsGone() {
        Watcher watcher = inbox.newWatcher();
        run("a", null);
        db.execute(
                "UPDATE etl_run_log SET status = 'ABANDONED', journal_id = 'other'",
                "INSERT INTO etl_cursor (journal_id, log_name, reached) VALUES ('other', 'store', 0)");
        heartbeat(true);
        assertThat(inbox.news(watcher)).isEmpty();
        heartbeat(false);
        assertThat(inbox.news(watcher)).containsExactly("DIED a");
    }

    @Test
    void aDeathThatTheNextStartFindsAWeekLaterIsTold() {
        Watcher watcher = inbox.newWatcher();
        run("weekly", null);
        db.execute(
                "UPDATE etl_run_log SET status = 'ABANDONED', journal_id = 'other'",
                "INSERT INTO etl_cursor (journal_id, log_name, reached) VALUES ('other', 'store', 0)");
        time.pass(Duration.ofDays(7));
        assertThat(inbox.news(watcher)).isEmpty();

        session(session -> session.update(
                "UPDATE etl_cursor SET dead_at = ? WHERE journal_id = 'other'",
                time.clock().instant()));

        assertThat(inbox.news(watcher)).containsExactly("DIED weekly");
    }

    @Test
    void aLateJobRecoversByASuccessAndNotByANewSchedule() {
        Watcher watcher = inbox.newWatcher();
        run("cron", null);
        declare("0 0 6 * * *", Duration.ofHours(1));
        time.pass(Duration.ofDays(2));
        assertThat(inbox.news(watcher)).containsExactlyInAnyOrder("LATE cron", "LATE poll");

        declare("0 0 7 * * *", Duration.ofDays(30));
        assertThat(inbox.news(inbox.newWatcher())).isEmpty();
        run("cron", null);
        run("poll", null);
        assertThat(inbox.news(watcher)).containsExactlyInAnyOrder("RECOVERED cron", "RECOVERED poll");
    }

    private void declare(String cron, Duration interval) {
        builder()
                .clock(time.clock())
                .due("cron", cron)
                .expectedInterval("poll", interval)
                .open()
                .close();
    }

    @Test
    void aFailureOfPlainSqlIsToldToo() {
        time.set(Instant.now().minusSeconds(60));
        Watcher watcher = inbox.newWatcher();
        for (int success = 0; success < 2; success++) {
            String insert =
                    "INSERT INTO ProcessLogMaster (process_master_name, datetime_start, datetime_end, complete, success)"
                            + " VALUES ('proc', ${localNow}, ${localNow}, 1, " + success + ")";
            session(session -> session.update(insert));
            assertThat(inbox.news(watcher)).containsExactly(success == 0 ? "FAILED proc" : "RECOVERED proc");
        }
    }

    @Test
    void anErasureReachesANoticeThatWaits() {
        Watcher watcher = inbox.newWatcher();
        Run run = trail.job("a").start();
        run.step("copy", step -> step.record("customer-4711").inserted());
        time.end(run, Duration.ofSeconds(1), new IllegalStateException("customer-4711 is odd"));
        trail.flush();
        inbox.refuses = notice -> true;
        watcher.round();
        assertThat(db.row("SELECT cause FROM etl_notice")).contains("customer-4711");
        trail.erase(Erasure.ofKey("customer-4711"));
        inbox.refuses = notice -> false;
        assertThat(inbox.news(watcher)).containsExactly("FAILED a");
        assertThat(inbox.notices.get(0).text()).doesNotContain("customer-4711");
    }

    private void run(String job, String error) {
        time.pass(Duration.ofSeconds(1));
        Run run = trail.job(job).start();
        run.step("copy", step -> step.inserted(3));
        time.end(run, Duration.ofSeconds(1), error == null ? null : new IllegalStateException(error));
        trail.flush();
    }

    private void heartbeat(boolean isAlive) {
        time.pass(Duration.ofSeconds(1));
        session(session -> session.update(
                "UPDATE etl_cursor SET heard_at = ?, alive_until = ? WHERE journal_id = 'other'",
                time.instant(),
                Instant.now().plusSeconds(isAlive ? 600 : -600)));
    }

    private void setNextTry(Duration fromNow) {
        session(session -> session.update(
                "UPDATE etl_notice SET next_try_at = ? WHERE attempts > 0 AND told_at IS NULL",
                Instant.now().plus(fromNow)));
    }
}
