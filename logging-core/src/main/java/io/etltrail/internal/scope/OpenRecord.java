package io.etltrail.internal.scope;

import io.etltrail.FileForm;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.RecordLog;
import io.etltrail.internal.BoundedAttributes;
import io.etltrail.internal.RowMarks;
import io.etltrail.internal.Text;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordRow.Rejection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record of the Java API that has no outcome yet. */
final class OpenRecord implements RecordLog {

    private final StepScope step;
    private final OutcomeRouter router;
    private final long position;
    private final @Nullable String key;
    private final long startedAtMs;
    private @Nullable BoundedAttributes attributes;
    private @Nullable RecordInput input;
    private @Nullable Amounts amounts;
    private Phase phase = Phase.PROCESS;
    private String kind;
    private boolean done;

    OpenRecord(StepScope step, OutcomeRouter router, @Nullable Object key) {
        this.step = step;
        this.router = router;
        this.key = key == null ? null : Text.key(Text.of(key));
        position = step.nextPosition();
        startedAtMs = step.nowMs();
        kind = step.kindWithoutItem();
    }

    /**
     * Marks the record as a repair of that failure. The mark is not masked, since a secret that happens to be a number
     * would corrupt it.
     */
    OpenRecord repairOf(String failure, @Nullable String kindOfFailure) {
        attributes = new BoundedAttributes();
        attributes.put(RowMarks.REPAIR_OF, failure);
        if (kindOfFailure != null && step.records().givenKind() == null) {
            kind = kindOfFailure;
        }
        return this;
    }

    @Override
    public RecordLog amount(String name, @Nullable Number value) {
        sum(name, value);
        return this;
    }

    private void sum(String name, @Nullable Object value) {
        if (!done && step.acceptsTotal(name)) {
            if (amounts == null) {
                amounts = new Amounts();
            }
            amounts.put(step, name, value);
        }
    }

    @Override
    public RecordLog attribute(String name, @Nullable Object value) {
        if (step.records().givenTotals() != null
                && step.records().totalProperties().containsKey(name)) {
            sum(name, value);
        }
        if (value != null && !done) {
            if (attributes == null) {
                attributes = new BoundedAttributes();
            }
            attributes.put(Text.fit(name, Text.NAME_LIMIT), step.redactor().value(name, Text.of(value)));
        }
        return this;
    }

    @Override
    public RecordLog input(Object item) {
        if (step.keepsFailedInputs() && !done) {
            input = step.keptInputs().copyOf(item);
        }
        return this;
    }

    @Override
    public RecordLog input(String line, FileForm file) {
        if (step.keepsFailedInputs()) {
            input = RecordInput.line(line, file);
        }
        return this;
    }

    @Override
    public RecordLog phase(Phase where) {
        phase = where;
        return this;
    }

    @Override
    public void written() {
        end(Outcome.WRITTEN, null);
    }

    @Override
    public void inserted() {
        end(Outcome.INSERTED, null);
    }

    @Override
    public void updated() {
        end(Outcome.UPDATED, null);
    }

    @Override
    public void deleted() {
        end(Outcome.DELETED, null);
    }

    @Override
    public void filtered() {
        end(Outcome.FILTERED, null);
    }

    @Override
    public void rejected(String code, String message) {
        end(
                Outcome.REJECTED,
                new Rejection(
                        phase,
                        step.redactor().text(code, Text.CODE_LIMIT),
                        step.redactor().message(message, Text.VALUE_LIMIT)));
    }

    @Override
    public void rejected(Throwable error) {
        end(Outcome.REJECTED, step.redactor().rejection(phase, error));
    }

    private void end(Outcome outcome, @Nullable Rejection rejection) {
        if (done) {
            return;
        }
        done = true;
        Map<String, String> kept = attributes == null ? Map.of() : attributes.toMap();
        long endedAtMs = router.endsLater(outcome) ? startedAtMs : Math.max(startedAtMs, step.nowMs());
        router.record(
                step,
                new RecordRow(position, key, outcome, rejection, kept, startedAtMs, endedAtMs, null, kind, input),
                amounts);
    }
}
