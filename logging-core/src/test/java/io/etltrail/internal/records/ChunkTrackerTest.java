package io.etltrail.internal.records;

import static io.etltrail.internal.watch.SqlExecution.Kind.INSERT;
import static io.etltrail.internal.watch.SqlExecution.Kind.UPDATE;
import static io.etltrail.internal.watch.SqlExecution.Result.CHANGED;
import static io.etltrail.internal.watch.SqlExecution.Result.RAN;
import static io.etltrail.internal.watch.SqlExecution.Result.UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Count;
import io.etltrail.EtlTrail;
import io.etltrail.Recorder;
import io.etltrail.Status;
import io.etltrail.integration.Framework;
import io.etltrail.integration.TransactionListener;
import io.etltrail.integration.TransactionListener.End;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.watch.StatementFate;
import io.etltrail.spi.RecordRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The state machine on its own, driven as a framework would drive it. Each item is its own key. */
class ChunkTrackerTest implements Framework {

    private static final List<Integer> THREE = List.of(1, 2, 3);

    @TempDir
    Path home;

    private EtlTrail trail;
    private StepScope step;
    private StepRecords records;
    private AtomicReference<StatementFate> transaction = new AtomicReference<>(StatementFate.PENDING);
    private TransactionListener listener;

    @BeforeEach
    void startStep() {
        trail = EtlTrail.builder()
                .home(home)
                .records(settings -> settings.key(Integer.class, item -> item))
                .open();
        step = (StepScope) trail.job("job").start().startStep("load");
        records = new StepRecords(step, this);
    }

    @AfterEach
    void close() {
        step.run().succeed();
        trail.close();
    }

    @Test
    void aWriteCountsOnlyOnceItHasCommitted() {
        readAndOffer(THREE);
        THREE.forEach(item -> run(Statement.of(INSERT, CHANGED, open(), item)));
        returned(THREE);
        listener.beforeCommit();
        assertThat(outcomes()).isEmpty();

        end(StatementFate.COMMITTED);
        assertThat(outcomes()).containsExactly("1 INSERTED", "2 INSERTED", "3 INSERTED");
        assertThat(step.counts().get(Count.COMMITS)).isOne();
    }

    @Test
    void aChunkThatIsGivenUpIsLostIfTheStepGoesOnAndRolledBackIfItFails() {
        for (List<Integer> chunk : List.of(List.of(1, 2), List.of(3, 4), List.of(5, 6))) {
            readAndOffer(chunk);
            chunk.forEach(item -> run(Statement.of(INSERT, CHANGED, open(), item)));
            returned(chunk);
            listener.beforeCommit();
            end(chunk.contains(3) ? StatementFate.COMMITTED : StatementFate.ROLLED_BACK);
        }
        records.close(Status.FAILED);

        assertThat(outcomes())
                .containsExactly("1 LOST", "2 LOST", "3 INSERTED", "4 INSERTED", "5 ROLLED_BACK", "6 ROLLED_BACK");
    }

    @Test
    void aRecordIsNotBlamedForAnInterruptThatFailsTheStep() {
        records.tell(ChunkTracker::beforeRead);
        records.tell(chunk -> chunk.read(1, null, null));
        records.tell(ChunkTracker::beforeProcess);
        records.tell(chunk -> chunk.processFailed(1, new IllegalStateException(new InterruptedException())));
        end(StatementFate.ROLLED_BACK);
        records.close(Status.FAILED);

        assertThat(outcomes()).containsExactly("1 ROLLED_BACK");
    }

    @Test
    void theDatabasesAnswerOverrulesTheTransactionManagers() {
        readAndOffer(THREE);
        THREE.forEach(item -> run(Statement.of(INSERT, CHANGED, open(), item)));
        returned(THREE);
        listener.beforeCommit();
        transaction.set(StatementFate.ROLLED_BACK);
        listener.ended(End.COMMITTED);

        assertThat(outcomes()).containsExactly("1 LOST", "2 LOST", "3 LOST");
    }

    @Test
    void aRecordChangedNothingOnlyIfNoWriteCanHaveBeenItsOwn() {
        commit(List.of(1, 2), Statement.of(UPDATE, UNCHANGED, open(), 1), Statement.of(UPDATE, RAN, open(), 2));
        commit(
                List.of(3, 4),
                Statement.of(UPDATE, UNCHANGED, open(), 3),
                Statement.of(UPDATE, UNCHANGED, open(), 4),
                Statement.of(INSERT, CHANGED, open(), "no key").on("other"));

        assertThat(outcomes()).containsExactly("1 FILTERED", "2 WRITTEN", "3 WRITTEN", "4 WRITTEN");
    }

    @Test
    void silenceProvesNothingAfterAnUnwrap() {
        readAndOffer(List.of(1));
        records.unwrapped();
        run(Statement.of(UPDATE, UNCHANGED, open(), 1));
        returned(List.of(1));
        listener.beforeCommit();
        end(StatementFate.COMMITTED);
        readAndOffer(List.of(2, 3));
        fail(List.of(2, 3));

        assertThat(outcomes()).containsExactly("1 WRITTEN", "2 IN_DOUBT", "3 IN_DOUBT");
    }

    @Test
    void aParameterThatHoldsKeysByChanceTiesNothing() {
        // The amounts are keys of the chunk, but not all of them.
        commit(
                THREE,
                Statement.of(UPDATE, UNCHANGED, open(), 2),
                Statement.of(UPDATE, CHANGED, open(), 3),
                Statement.of(UPDATE, CHANGED, open(), 3));

        assertThat(outcomes()).containsExactly("1 WRITTEN", "2 WRITTEN", "3 WRITTEN");
    }

    @Test
    void ofTwoParametersThatHoldAllKeysTheOneInTheChunksOrderIsTheKey() {
        commit(
                THREE,
                Statement.of(UPDATE, UNCHANGED, open(), 3, 1),
                Statement.of(UPDATE, CHANGED, open(), 1, 2),
                Statement.of(UPDATE, CHANGED, open(), 2, 3));

        assertThat(outcomes()).containsExactly("1 FILTERED", "2 UPDATED", "3 UPDATED");
    }

    @Test
    void aSwallowedErrorRejectsUnlessAPartIsWrittenOrALaterStatementMakesUpForIt() {
        commit(
                List.of(1, 2, 3, 4),
                Statement.of(INSERT, CHANGED, open(), 1).failingWith("23514"),
                Statement.of(INSERT, CHANGED, open(), 2).failingWith("23505"),
                Statement.of(INSERT, CHANGED, open(), 3).failingWith("23505"),
                Statement.of(UPDATE, CHANGED, open(), 3),
                Statement.of(INSERT, CHANGED, open(), 4),
                Statement.of(INSERT, CHANGED, open(), 4).on("other").failingWith("23514"));

        assertThat(outcomes()).containsExactly("1 REJECTED", "2 FILTERED", "3 UPDATED", "4 IN_DOUBT");
    }

    @Test
    void whatCommittedBeforeAFailureIsLoggedOnceThoughItIsRetried() {
        readAndOffer(THREE);
        run(Statement.of(INSERT, CHANGED, () -> StatementFate.COMMITTED, 1));
        records.tell(chunk -> chunk.writeFailed(THREE, Map.of(), new IllegalStateException()));
        end(StatementFate.ROLLED_BACK);
        assertThat(outcomes()).containsExactly("1 INSERTED");

        records.tell(chunk -> chunk.beforeWrite(THREE));
        THREE.forEach(item -> run(Statement.of(INSERT, CHANGED, () -> StatementFate.COMMITTED, item)));
        returned(THREE);
        listener.beforeCommit();
        end(StatementFate.COMMITTED);
        assertThat(outcomes()).containsExactly("1 INSERTED", "2 INSERTED", "3 INSERTED");
    }

    @Test
    void whatAWriterHasWhenTheStepEndsInsideAnotherTransactionIsInDoubt() {
        readAndOffer(THREE);
        returned(THREE);
        records.close(Status.SUCCEEDED);
        listener.beforeCommit();
        end(StatementFate.COMMITTED);

        assertThat(outcomes()).containsExactly("1 IN_DOUBT", "2 IN_DOUBT", "3 IN_DOUBT");
    }

    @Test
    void whateverHappensEachRecordGetsOneOutcomeAndIsWrittenOnlyIfItsWriteCommitted() {
        Random random = new Random(14);
        List<String> inTarget = new ArrayList<>();
        int read = 0;
        for (int round = 0; round < 500; round++) {
            List<Integer> chunk = IntStream.rangeClosed(read + 1, read + 1 + random.nextInt(5))
                    .boxed()
                    .toList();
            read += chunk.size();
            readAndOffer(chunk);
            boolean isAutocommit = random.nextInt(4) == 0;
            boolean returns = random.nextInt(4) > 0;
            boolean commits = returns && random.nextInt(4) > 0;
            for (int item : chunk.subList(0, returns ? chunk.size() : random.nextInt(chunk.size()))) {
                boolean changes = random.nextInt(5) > 0;
                run(Statement.of(
                        UPDATE,
                        changes ? CHANGED : UNCHANGED,
                        isAutocommit ? () -> StatementFate.COMMITTED : open(),
                        item));
                if (changes && (isAutocommit || commits)) {
                    inTarget.add(item + " UPDATED");
                }
            }
            if (returns) {
                returned(chunk);
                listener.beforeCommit();
            } else {
                records.tell(each -> each.writeFailed(chunk, Map.of(), new IllegalStateException()));
            }
            end(commits ? StatementFate.COMMITTED : StatementFate.ROLLED_BACK);
        }
        records.close(Status.FAILED);

        assertThat(rows()).extracting(RecordRow::position).hasSize(read).doesNotHaveDuplicates();
        assertThat(outcomes())
                .filteredOn(each -> each.matches(".* (UPDATED|WRITTEN)"))
                .isEqualTo(inTarget);
        assertThat(step.counts().outcomes())
                .isEqualTo(step.counts().get(Count.READ))
                .isEqualTo(read);
    }

    private void readAndOffer(List<Integer> items) {
        for (Integer item : items) {
            records.tell(ChunkTracker::beforeRead);
            records.tell(chunk -> chunk.read(item, null, null));
        }
        records.tell(chunk -> chunk.beforeWrite(items));
    }

    private void commit(List<Integer> items, Statement... statements) {
        readAndOffer(items);
        List.of(statements).forEach(this::run);
        returned(items);
        listener.beforeCommit();
        end(StatementFate.COMMITTED);
    }

    private void fail(List<Integer> items) {
        records.tell(chunk -> chunk.writeFailed(items, Map.of(), new IllegalStateException()));
        end(StatementFate.ROLLED_BACK);
        records.close(Status.FAILED);
    }

    private void run(Statement statement) {
        records.executed(statement, () -> false);
    }

    private void returned(List<Integer> items) {
        records.tell(chunk -> chunk.wrote(items, Map.of()));
    }

    private Supplier<StatementFate> open() {
        return transaction::get;
    }

    private void end(StatementFate fate) {
        transaction.set(fate);
        transaction = new AtomicReference<>(StatementFate.PENDING);
        listener.ended(End.valueOf(fate.name()));
    }

    private List<RecordRow> rows() {
        trail.flush();
        return Recorder.storeOf(home).rows();
    }

    private List<String> outcomes() {
        return rows().stream()
                .sorted(Comparator.comparingLong(RecordRow::position))
                .map(row -> row.key() + " " + row.outcome())
                .toList();
    }

    @Override
    public Object transaction() {
        return transaction;
    }

    @Override
    public boolean join(TransactionListener joining) {
        listener = joining;
        return true;
    }
}
