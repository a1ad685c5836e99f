package io.etltrail.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.EtlTrail;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** A live process delivers what a dead one has left, with no further start. */
class DeadJournalTest extends FaultTest {

    @Test
    void alsoIfItDiesLater() {
        try (Child doomed = doomed();
                EtlTrail trail = open()) {
            trail.run("live", run -> {});
            trail.flush();
            doomed.kill();

            awaitDelivery();
        }
    }

    @Test
    void alsoIfTheLogRefusesItForAWhileAndHealthSaysSoUntilThen() {
        doomed().kill();
        Db store = Db.embedded(home());
        store.execute("ALTER TABLE etl_record_log RENAME TO away");
        try (EtlTrail trail = open()) {
            eventually(() -> !trail.health().isSound());
            await().during(Duration.ofSeconds(1)).until(() -> !trail.health().isSound());
            assertThat(trail.health().logs().get(0).fault()).contains("could not be delivered", "etl_record_log");

            store.execute("ALTER TABLE away RENAME TO etl_record_log");

            awaitDelivery();
            eventually(() -> trail.health().isSound());
        }
    }

    @Test
    void alsoIfAnotherProcessHeldItsLockAtTheStart() throws IOException {
        doomed().kill();
        try (Child holder = holdLock(0, false);
                EtlTrail trail = open()) {
            trail.run("live", run -> {});
            trail.flush();
            assertThat(JournalFolder.list(home())).hasSize(2);
            holder.kill();

            awaitDelivery();
        }
    }

    @Test
    void aCommandThatIsLookingAtItIsNotInTheWayOfEvenAShortJob() throws IOException {
        doomed().kill();
        try (Child looker = holdLock(1, true)) {
            open().close();

            assertThat(isDelivered()).as(looker.output()).isTrue();
        }
    }

    @Test
    void doctorTellsTheDeadFromTheLivingAlsoWhileAJournalIsBeingDelivered() throws IOException {
        Db store = Db.embedded(home());
        try (Child doomed = doomed()) {
            assertThat(doctor(store)).contains("Its process is running");
            doomed.kill();
        }
        try (JournalFolder delivering =
                JournalFolder.adopt(JournalFolder.list(home()).get(0))) {
            assertThat(doctor(store)).contains(delivering.id().toString(), "Its process is gone");
        }
    }

    @Test
    void aJournalThatCannotBeReadIsKeptAndHealthSaysSoUntilItIsGone() throws IOException {
        doomed().kill();
        Path manifest = JournalFolder.list(home()).get(0).resolve("journal.properties");
        Files.writeString(manifest, Files.readString(manifest).replace("format=2", "format=99"));
        try (EtlTrail trail = open()) {
            eventually(() -> !trail.health().isSound());
            assertThat(trail.health().logs().get(0).fault()).contains("its format is 99");

            Files.move(manifest.getParent(), folder.resolve("elsewhere"));

            eventually(() -> trail.health().isSound());
        }
    }

    private String doctor(Db store) {
        try (Child doctor = etltrail(store, "doctor", "--home", home().toString())) {
            doctor.awaitExit();
            return doctor.output();
        }
    }

    /** A job that is in the middle of a commit, so that only its journal knows those writes. */
    private Child doomed() {
        Child job = new Loader("doomed", 100).with("pause", "commit").start(folder);
        job.awaitOutput("paused at commit.").tell("h");
        return job.awaitOutput("health is sound");
    }

    private EtlTrail open() {
        return EtlTrail.builder().home(home()).open();
    }

    private void awaitDelivery() {
        eventually(this::isDelivered);
    }

    private boolean isDelivered() {
        return Db.embedded(home())
                .row("SELECT status, log_complete, rows_in_doubt FROM etl_runs WHERE job_name = 'doomed'")
                .equals("ABANDONED|1|99");
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60)).until(condition);
    }

    private Child holdLock(int position, boolean shared) throws IOException {
        Path lock = JournalFolder.list(home()).get(0).resolve("lock");
        return Child.java(folder, LockHolder.class, lock, position, shared).awaitOutput("locked");
    }

    /** Stands still with the lock that a command takes for a moment: byte 1 to look, and all from 0 in format 1. */
    static final class LockHolder {

        private LockHolder() {}

        public static void main(String[] arguments) throws IOException {
            try (RandomAccessFile file = new RandomAccessFile(arguments[0], "rw")) {
                file.getChannel().lock(Long.parseLong(arguments[1]), 1_000, Boolean.parseBoolean(arguments[2]));
                System.out.println("locked");
                System.out.println(System.in.read());
            }
        }
    }
}
