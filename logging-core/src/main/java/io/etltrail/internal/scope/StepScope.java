package io.etltrail.internal.scope;

import io.etltrail.Chunk;
import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Status;
import io.etltrail.integration.TrackedStep;
import io.etltrail.internal.Ids;
import io.etltrail.internal.Notices;
import io.etltrail.internal.RowMarks;
import io.etltrail.internal.Text;
import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.journal.Frame;
import io.etltrail.internal.policy.Policy;
import io.etltrail.internal.policy.ScopeRules;
import io.etltrail.internal.store.StepRows;
import io.etltrail.internal.watch.StepSql;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open step. Its counts change and are journaled under one lock, so the journal has them in order. */
public final class StepScope extends ContainerScope implements TrackedStep, RowsReporter {

    /** Limits the number of control totals, because each entry of the step carries them all. */
    private static final int MOST_TOTALS = 100;

    private final ContainerScope parent;
    private final List<String> flows;
    private final NewInputCheck newInput = new NewInputCheck(this, breaches);
    private final Set<String> totalNames = ConcurrentHashMap.newKeySet();
    private final @Nullable UUID parentStepId;
    private final @Nullable String partitionOf;
    private final AtomicLong positions = new AtomicLong();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final PhaseClock clock = new PhaseClock();
    private final StepInputs inputs = new StepInputs(this);
    private final KeptInputs keptInputs = new KeptInputs();
    private final StepSql sql = StepTables.watching(this);
    private final CapturedLines capturedLines = new CapturedLines(this);
    private boolean endIsJournaled;
    private final RepeatedReports repeats = new RepeatedReports(
            () -> runtime.sink().scratchFolder(),
            e -> run().lose("the rejects of a discarded chunk cannot be told from those of its retry", e));
    private Counts counts = Counts.UNKNOWN;

    /**
     * The counts that do not hold a watermark: those of a child run, which holds watermarks itself, and rejects that a
     * restart will read again.
     */
    private Counts excused = Counts.UNKNOWN;

    private volatile @Nullable String usualKind;
    private final AtomicBoolean repairs = new AtomicBoolean();
    private volatile boolean owesOutcomes;
    private volatile OutcomeRouter router;
    private final AtomicReference<@Nullable Consumer<Status>> settleRecords = new AtomicReference<>();

    private StepScope(
            ContainerScope parent,
            List<String> flows,
            ScopeRules rules,
            EventFactory events,
            Instant startedAt,
            @Nullable UUID parentStepId,
            @Nullable String partitionOf) {
        super(parent.runtime, startedAt, rules, events);
        this.parent = parent;
        this.flows = flows;
        this.parentStepId = parentStepId;
        this.partitionOf = partitionOf;
        usualKind = rules.records().givenKind();
        router = parent.run().routerOf(this);
    }

    static StepScope in(
            ContainerScope parent,
            List<String> flows,
            String name,
            Instant startedAt,
            @Nullable UUID parentStepId,
            @Nullable String partitionOf) {
        Source outer = parent.source;
        Source source = new Source(outer.runId(), outer.jobName(), outer.runStartedAt(), Ids.next(), name);
        Policy policy = parent.runtime.options().policy();
        ScopeRules rules = parent.rules();
        for (String flow : flows) {
            rules = policy.narrow(rules, source.jobName(), flow);
            parent.rowExpectations.addFlow(flow, rules.expect());
        }
        if (partitionOf != null) {
            rules = policy.narrow(rules, source.jobName(), partitionOf);
            parent.rowExpectations.addWorker(partitionOf, rules.expect());
        }
        rules = policy.narrow(rules, source.jobName(), name);
        ObserverSpans spans =
                ObserverSpans.begin(parent.runtime.options().observers(), source, partitionOf, parent.spans());
        return new StepScope(
                parent,
                flows,
                rules,
                parent.events.inside(source, rules.events(), spans),
                startedAt,
                parentStepId,
                partitionOf);
    }

    @Override
    public RunScope run() {
        return parent.run();
    }

    @Override
    public StepScope scope() {
        return this;
    }

    @Override
    public OutcomeRouter router() {
        return router;
    }

    /**
     * Routes the outcomes that user code reports through a tracker, and lets the tracker settle its open records when
     * the step ends.
     */
    public void track(OutcomeRouter reports, Consumer<Status> settle) {
        router = reports;
        settleRecords.set(settle);
    }

    @Override
    void endIsAsked(Status asked) {
        Consumer<Status> settle = settleRecords.getAndSet(null);
        if (settle != null) {
            settle.accept(asked);
        }
    }

    @Override
    public String nameWithoutPartition() {
        return partitionOf == null ? name() : partitionOf;
    }

    /** The kind that is declared, or else that of its first item. Null while it has neither. */
    public @Nullable String usualKind() {
        return usualKind;
    }

    public void firstItemIsOf(String kind) {
        usualKind = kind;
    }

    /** The kind of a record that has no class to be named after. */
    public String kindWithoutItem() {
        return Objects.requireNonNullElse(records().givenKind(), nameWithoutPartition());
    }

    void beginRepair() {
        if (!repairs.getAndSet(true)) {
            runtime.repairStarted(this);
        }
    }

    /**
     * Whether successes get rows. In a repair they always do, so that losing one leaves a visible gap in the log, and
     * the record in doubt.
     */
    boolean logsSuccesses() {
        return !records().isFailuresOnly() || repairs.get();
    }

    public long nextPosition() {
        return positions.incrementAndGet();
    }

    public long nowMs() {
        return runtime.options().clock().millis();
    }

    /** Any thread may call it. The time reaches the journal with the step's next counts. */
    public void addTime(TimedPhase phase, long nanos) {
        clock.add(phase, nanos);
    }

    /** Watches the step's SQL until the step ends. The tables reach the journal with the step's next entry. */
    public StepSql sql() {
        return sql;
    }

    @Override
    public String addInput(Path file) {
        String added = inputs.addFile(file);
        if (wantsNewInput()) {
            newInput.add(added, inputs.fingerprint(file));
            if (rules().expect().fails()) {
                newInput.check();
            }
        }
        return added;
    }

    @Override
    public void input(Path file) {
        inputs.makeCurrent(addInput(file));
        requireNewInput(List.of());
    }

    @Override
    public boolean wantsNewInput() {
        return rules().expect().wantsNewInput();
    }

    @Override
    public void requireNewInput(List<Path> files) {
        if (!files.isEmpty() && wantsNewInput() && rules().expect().fails()) {
            files.forEach(file -> newInput.add(inputs.sourceOf(file), inputs.fingerprint(file)));
            Set<String> old = Set.copyOf(newInput.check());
            files.stream().filter(file -> old.contains(inputs.sourceOf(file))).forEach(inputs::addFile);
        }
        breaches.throwIfRefusingInput();
    }

    @Override
    public void resumesAtSavedPlace() {
        run().readerStarts().put(name(), ReaderStart.SAVED_PLACE);
    }

    @Override
    public void startsOver() {
        run().readerStarts().put(name(), ReaderStart.FIRST_ROW);
    }

    @Override
    public void mayStartOver() {
        run().readerStarts().put(name(), ReaderStart.UNSURE);
    }

    @Override
    public void managesPartitionsOf(String worker) {
        if (run().countsRows()) {
            rowExpectations.addWorker(
                    worker,
                    runtime.options()
                            .policy()
                            .narrow(rules(), source.jobName(), worker)
                            .expect());
        }
    }

    @Override
    public void partitionEndedElsewhere(String worker, String name, Counts ofPartition) {
        rowExpectations.add(new StepRows(name, worker, Set.of(worker), ofPartition, true));
    }

    @Override
    void judge() {
        newInput.check();
        if (wantsNewInput() && !newInput.hasFiles() && positions.get() > 0) {
            newInput.couldNotCheck("it has read no file that we know of. Name its files with Step.input");
        }
        rowExpectations.judge(rows(takesCountsFromSql() ? counts().plus(sql.counts()) : counts(), true));
    }

    /** A step that has reported no records and no outcomes gets the row counts of its watched SQL. */
    private boolean takesCountsFromSql() {
        return positions.get() == 0 && !StepTables.hasReport(counts());
    }

    private StepRows rows(Counts counted, boolean reachedItsEnd) {
        Set<String> within = new HashSet<>(flows);
        if (partitionOf != null) {
            within.add(partitionOf);
        }
        return new StepRows(name(), partitionOf, within, counted.withoutTotals(), reachedItsEnd);
    }

    boolean acceptsTotal(String name) {
        if (totalNames.contains(name) || totalNames.size() < MOST_TOTALS) {
            totalNames.add(name);
            return true;
        }
        warnOnce("totals", "A step has at most " + MOST_TOTALS + " totals. Amounts of other names are not summed.");
        return false;
    }

    @Override
    public String addInput(String address) {
        String added = inputs.addAddress(address);
        if (wantsNewInput()) {
            newInput.add(added, null);
        }
        return added;
    }

    @Override
    public List<String> watchedVariables() {
        return logs(EventEntry.VARIABLE_CHANGED)
                ? Objects.requireNonNullElse(rules().events().givenWatches(), List.of())
                : List.of();
    }

    @Override
    public void count(Counts more) {
        log(new OutcomeBuffer().count(more));
    }

    @Override
    public boolean keepsFailedInputs() {
        return records().keepsFailed();
    }

    CapturedLines capturedLines() {
        return capturedLines;
    }

    public KeptInputs keptInputs() {
        return keptInputs;
    }

    public StepInputs inputs() {
        return inputs;
    }

    @Override
    public synchronized Counts counts() {
        return counts;
    }

    @Override
    public void read(long rows) {
        if (acceptsCount(rows)) {
            owesOutcomes = true;
            inputs.countRowsOfCurrent(rows);
            log(new OutcomeBuffer().count(Count.READ, rows));
        }
    }

    @Override
    public Chunk chunk() {
        return new OpenChunk(this, repeats);
    }

    /** Notes that a reject failed the step before the reader's place was saved, so that a restart reads it again. */
    public void rejectIsReadAgain() {
        excuse(Counts.UNKNOWN.plus(Count.REJECTED, 1));
    }

    private synchronized void excuse(Counts more) {
        excused = excused.plus(more);
    }

    private synchronized void reportToWatermarks() {
        WatermarkWindows windows = run().windows();
        long lost = unexcused(Count.LOST);
        long rolledBack = unexcused(Count.ROLLED_BACK);
        long rejected = unexcused(Count.REJECTED);
        if (lost > 0) {
            windows.hold("the step '" + name() + "' lost " + lost + " of its rows");
        }
        if (rolledBack > 0) {
            windows.note(
                    WatermarkWindows.Doubt.ROLLED_BACK,
                    "the step '" + name() + "' rolled back " + rolledBack + " of its rows");
        }
        if (rejected > 0) {
            windows.rejected(name(), rejected);
        }
    }

    private long unexcused(Count count) {
        return counts.orZero(count) - excused.orZero(count);
    }

    /** Warns in this log and in the application's, once for each topic. */
    public void warnOnce(String topic, String message) {
        if (warned.add(topic)) {
            warning(message);
            Notices.warn("Step '" + name() + "' of '" + source.jobName() + "': " + message);
        }
    }

    public boolean hasWarned(String topic) {
        return warned.contains(topic);
    }

    boolean acceptsCount(long rows) {
        if (rows < 0) {
            warnOnce(
                    "negative",
                    "A count of " + rows + " was left out. JDBC gives -2 for a count that it does not know.");
        }
        return rows >= 0;
    }

    /** Begins the writes of one transaction. */
    public TransactionWrites writes() {
        return new TransactionWrites(this);
    }

    /**
     * A buffer for any number of final outcomes. It logs them whenever it has a frame's worth; {@link #log} the rest.
     */
    public OutcomeBuffer outcomes() {
        return new OutcomeBuffer(this::log);
    }

    /** Logs outcomes that are final, and leaves the buffer empty. */
    public void log(OutcomeBuffer buffer) {
        if (!buffer.isEmpty()) {
            List<RecordRow> rows = buffer.takeRows();
            if (!logsSuccesses()) {
                rows = RowMarks.withSuccessesOnlyCounted(rows);
            }
            journal(buffer.takeCounts(), rows, null);
        }
    }

    void journal(Counts more, List<RecordRow> rows, @Nullable CommitResult result) {
        if (rows.isEmpty() || !keepsFailedInputs()) {
            add(more, rows, result);
        } else {
            List<String> reasons = new ArrayList<>(0);
            add(more, keptInputs.admit(rows, reasons::add), result);
            reasons.forEach(why -> warnOnce(why, "Not every failed record's input is kept: " + why + "."));
        }
        spans().tell(span -> span.counted(more));
        if (status().hasEnded()) {
            reportToWatermarks();
        }
    }

    private synchronized void add(Counts more, List<RecordRow> rows, @Nullable CommitResult result) {
        counts = counts.plus(more);
        run().count(more);
        List<Entry> entries = rows.isEmpty() ? List.of(entry()) : List.of(new RecordsEntry(source, rows), entry());
        run().append(new Frame(entries, result, null));
    }

    private StepEntry entry() {
        return entry(false);
    }

    private StepEntry entry(boolean late) {
        StepDetails details = new StepDetails(clock.times(), sql.takeChangedTables(), inputs.takeChanged(), late);
        return new StepEntry(
                source,
                state(),
                parentStepId,
                counts,
                details,
                partitionOf,
                usualKind,
                records().givenKind() != null);
    }

    /**
     * Journals a checksum that has arrived after the step's end. Before the end, it goes with the step's next entry.
     */
    synchronized void checksumIsKnown() {
        if (endIsJournaled) {
            publishInputs();
        }
    }

    synchronized void publishInputs() {
        // If the step is ending right now, its final entry will include the inputs.
        if (inputs.hasChanges() && (endIsJournaled || !status().hasEnded())) {
            run().append(List.of(entry(endIsJournaled)));
        }
    }

    @Override
    synchronized void publish(List<Entry> before) {
        List<Entry> entries = new ArrayList<>(before);
        entries.add(entry());
        endIsJournaled = status().hasEnded();
        run().append(entries);
    }

    void childRunEnded(RunScope child, @Nullable Trouble trouble) {
        OutcomeBuffer totals = new OutcomeBuffer();
        for (Count count : Count.values()) {
            if (count.isRows() && child.totals().isKnown(count)) {
                totals.count(count, child.totals().orZero(count));
            }
        }
        add(totals.counts(), List.of(), null);
        excuse(totals.counts());
        innerEnded(child, trouble);
    }

    @Override
    @Nullable
    String beforeEnd(boolean succeeded) {
        inputs.awaitClosingOfFiles();
        Counts known = counts();
        long unaccounted = known.orZero(Count.READ) - known.outcomes();
        if (known.isKnown(Count.READ) && known.isKnown(Count.WRITTEN) && unaccounted != 0) {
            if (unaccounted > 0 && owesOutcomes) {
                log(new OutcomeBuffer().count(succeeded ? Outcome.LOST : Outcome.IN_DOUBT, unaccounted));
            } else {
                warning("The numbers do not add up: " + known + ".");
            }
        }
        if (positions.get() > 0) {
            warnOfTotalsWithoutAmounts(known);
        }
        // This comes after the check above: rows of tables need not match the rows that were read.
        sql.end();
        capturedLines.reportLeftOut();
        if (takesCountsFromSql()) {
            count(sql.counts());
        }
        long lost = counts().orZero(Count.LOST);
        long inDoubt = counts().orZero(Count.IN_DOUBT);
        if (lost > 0) {
            return "The step '" + name() + "' lost " + lost + " of the records that it read.";
        }
        return inDoubt > 0 ? "The step '" + name() + "' left " + inDoubt + " of its records in doubt." : null;
    }

    /** In the Java API, only the end shows that no record has named an amount that the settings ask for. */
    private void warnOfTotalsWithoutAmounts(Counts known) {
        for (String name : records().totalProperties().keySet()) {
            if (known.outcomes() > 0
                    && known.totals().stream().noneMatch(total -> total.name().equals(Text.key(name)))) {
                warnOnce(
                        Amounts.topic(name),
                        "No record has given an amount or attribute for the total '" + name + "'.");
            }
        }
    }

    @Override
    void ended(@Nullable Trouble trouble) {
        if (run().countsRows()) {
            parent.rowExpectations.innerEnded(
                    rowExpectations,
                    rows(counts(), status() == Status.SUCCEEDED || status() == Status.COMPLETED_WITH_ERRORS));
        }
        repeats.forgetKeys();
        if (repairs.get()) {
            runtime.repairEnded(this);
        }
        reportToWatermarks();
        spans().tell(span -> span.end(state(), counts()));
        parent.innerEnded(this, trouble);
    }
}
