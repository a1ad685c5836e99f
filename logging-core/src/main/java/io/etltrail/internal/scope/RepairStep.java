package io.etltrail.internal.scope;

import io.etltrail.Count;
import io.etltrail.EtlTrailException;
import io.etltrail.Phase;
import io.etltrail.RecordLog;
import io.etltrail.Rows;
import io.etltrail.Step;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.ItemKinds;
import io.etltrail.internal.policy.ItemProperty;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A step that loads failed records again. Each of its outcomes names the failure that it is for. */
public final class RepairStep {
    private final StepScope step;

    public RepairStep(Step repairing) {
        if (!(repairing instanceof StepScope scope) || scope.status().hasEnded()) {
            throw new EtlTrailException("A repair needs a step that is running.");
        }
        step = scope;
        step.beginRepair();
    }

    /** Waits until the store has this step, and what dead processes of this home have done. */
    public void awaitJournals() {
        step.runtime.sink().flush();
        step.runtime.sink().awaitDeadJournals();
    }

    /** As {@link Rows#record}. */
    public RecordLog record(Rows rows, @Nullable String key, @Nullable String kind, String failure) {
        if (!(rows instanceof RowsReporter reporter) || reporter.scope() != step) {
            throw new EtlTrailException("Report a repair's records to a chunk of the step that it was started in.");
        }
        step.run().requireAudited();
        return new OpenRecord(step, reporter.router(), key).repairOf(failure, kind);
    }

    /** The item's key by the step's settings. It is null if the item has none, or if reading it throws. */
    public @Nullable String keyOf(Object item) {
        try {
            Object key = step.records().keyProperty().read(item);
            return key == null || key == ItemProperty.ABSENT ? null : Text.key(Text.of(key));
        } catch (RuntimeException e) {
            return null;
        }
    }

    /** The kind that the item's class gives it, or nothing for a generic container such as a map. */
    public static Optional<String> kindOf(Object item) {
        return ItemKinds.of(item.getClass());
    }

    /** Starts a record that the step's own code never sees, as when no item could be made of it. */
    public RecordLog unread(@Nullable String key, @Nullable String kind, String failure) {
        if (step.counts().isKnown(Count.READ)) {
            step.log(new OutcomeBuffer().count(Count.READ, 1));
        }
        return new OpenRecord(step, OutcomeRouter.DIRECT, key)
                .repairOf(failure, kind)
                .phase(Phase.READ);
    }

    public void warnOnce(String topic, String message) {
        step.warnOnce(topic, message);
    }
}
