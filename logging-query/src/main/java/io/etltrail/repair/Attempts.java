package io.etltrail.repair;

import io.etltrail.EtlTrailException;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.RecordLog;
import io.etltrail.Step;
import io.etltrail.internal.RowMarks;
import io.etltrail.internal.scope.RepairStep;
import io.etltrail.jdbc.internal.resolve.Verdict;
import io.etltrail.query.KeptInput;
import io.etltrail.query.RecordInfo;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The records of a running repair. They are claimed a page at a time, and stay claimed until the repair's step has
 * ended. Several threads may call {@link #next}.
 */
public final class Attempts<T> implements AutoCloseable {
    private final Repair<T> repair;
    private final RepairStep step;
    private final ClaimedFailures failures;
    private final AtomicLong unreported = new AtomicLong();

    Attempts(Repair<T> repair, Step running) {
        this.repair = repair;
        step = new RepairStep(running);
        step.awaitJournals();
        failures = new ClaimedFailures(
                repair.trail.storeSettings(), running, repair.filter, repair.outcomes.contains(Outcome.IN_DOUBT));
    }

    /**
     * Returns the next record, or null at the end. A record that cannot be turned into an item is skipped: it is logged
     * as rejected in the read phase, with the reason, and stays unresolved.
     *
     * @throws EtlTrailException if the store or the lookup fails
     */
    public synchronized @Nullable Attempt<T> next() {
        for (ClaimedFailures.Claimed claimed = failures.next(); claimed != null; claimed = failures.next()) {
            T item = itemOf(claimed.failure(), claimed.input());
            if (item == null) {
                continue;
            }
            RecordInfo original = claimed.failure().original();
            String key = original.hasRecordKey() ? original.key() : step.keyOf(item);
            if (original.hasRecordKey() || isStillDue(claimed, key, item)) {
                unreported.incrementAndGet();
                return new Attempt<>(step, claimed.failure(), key, item, unreported::decrementAndGet);
            }
        }
        failures.whyLeftOut().ifPresent(why -> step.warnOnce("claimed", why));
        return null;
    }

    /**
     * Whether a failure that was logged without a key should still be loaded. Only the key of its item can show whether
     * the record has been loaded since.
     */
    private boolean isStillDue(ClaimedFailures.Claimed claimed, @Nullable String key, T item) {
        RecordInfo original = claimed.failure().original();
        if (key != null) {
            String kind = RepairStep.kindOf(item).orElse(original.kind());
            Verdict verdict = failures.settleAs(claimed, key, kind);
            if (verdict.successor() != null) {
                // Logging this row links the key to the original failure, so that the later failure supersedes it.
                step.unread(key, original.kind(), Attempt.mark(original))
                        .rejected("SUPERSEDED", "A later record with its key has failed, and is the one to load.");
            }
            if (!verdict.isOpen()) {
                return false;
            }
        }
        if (original.phase() == Phase.READ && failures.mayBeLoadedUnseen(claimed, key != null)) {
            String why = key == null ? "its item has no key" : "the log does not have that run's keys";
            step.warnOnce(
                    "may be loaded",
                    "Some unreadable lines may have been loaded since. They are rejected, and stay unresolved.");
            step.unread(original.key(), original.kind(), Attempt.mark(original))
                    .rejected(
                            "MAY_BE_LOADED",
                            "A later run may have loaded this line's record, and " + why
                                    + ". Look in the target, then resolve the line or load it from a reject file.");
            return false;
        }
        return true;
    }

    private @Nullable T itemOf(RecordInfo failure, @Nullable KeptInput input) {
        RecordInfo original = failure.original();
        if (repair.lookup != null && original.hasRecordKey()) {
            T found = lookUp(repair.lookup, Objects.requireNonNull(original.key()));
            return found != null ? found : withoutInput(failure, "The lookup has found no record with its key.");
        }
        if (input == null) {
            return withoutInput(
                    failure, "Its input was not kept. Set records.keep-failed, or give the repair a lookup.");
        }
        if (input.isLine()) {
            return repair.parser == null
                    ? withoutInput(failure, "Its input is a line of a file. Give the repair a parser for lines.")
                    : parse(repair.parser, failure, input.content());
        }
        try {
            return input.as(repair.type);
        } catch (EtlTrailException e) {
            unread(failure).rejected("INPUT_DOES_NOT_FIT", String.valueOf(e.getMessage()));
            return null;
        }
    }

    private @Nullable T parse(Repair.LineParser<? extends T> parser, RecordInfo failure, String line) {
        try {
            T item = parser.parse(
                    line, Objects.requireNonNullElse(failure.sourceLine(), 0L).intValue());
            return item != null ? item : withoutInput(failure, "The parser has made no item of its line.");
        } catch (Exception e) {
            // The message copies Spring Batch's wording. Redaction recognizes that, and then also removes the line's
            // fields from the cause.
            unread(failure).rejected(new EtlTrailException("Parsing error, input=[" + line + "]", e));
            return null;
        }
    }

    private @Nullable T lookUp(Repair.Lookup<? extends T> lookup, String key) {
        try {
            return lookup.find(key);
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new EtlTrailException("The repair's lookup has failed.", e);
        }
    }

    private @Nullable T withoutInput(RecordInfo failure, String why) {
        unread(failure).rejected(RowMarks.NO_INPUT, why);
        return null;
    }

    private RecordLog unread(RecordInfo failure) {
        step.warnOnce(
                "unread", "No item could be made of some failed records. They are rejected, and stay unresolved.");
        return step.unread(failure.original().key(), failure.original().kind(), Attempt.mark(failure));
    }

    /** Closes its connection to the store. */
    @Override
    public void close() {
        failures.close();
        if (unreported.get() > 0) {
            step.warnOnce(
                    "unreported",
                    "The repair took " + unreported
                            + " records and was told no outcome, so the next one takes them again.");
        }
    }
}
