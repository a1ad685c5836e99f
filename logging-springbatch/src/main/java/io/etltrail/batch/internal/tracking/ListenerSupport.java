package io.etltrail.batch.internal.tracking;

import io.etltrail.EtlTrail;
import io.etltrail.batch.DeltaLoad;
import java.util.List;
import org.springframework.core.Ordered;

/** The part of the public listener that is the same in every version. */
public abstract class ListenerSupport implements Ordered {

    private final Tracker tracker;
    private final Hook hook;

    protected ListenerSupport(EtlTrail trail, Binding binding, DeltaLoad<?>... deltaLoads) {
        tracker = Tracker.of(trail, binding);
        if (deltaLoads.length > 0) {
            tracker.addDeltaLoads(() -> List.of(deltaLoads));
        }
        hook = new Hook(tracker, null, null);
    }

    /** Registers the listener on a job or a step, on every step inside it, and on their items. Returns its argument. */
    public <T> T attach(T jobOrStep) {
        tracker.attach(jobOrStep);
        return jobOrStep;
    }

    /** The item listener, to give to a step builder's {@code listener(Object)} where {@link #attach} cannot reach. */
    public Object items() {
        return tracker.itemsByHand();
    }

    /** Right after the hook that {@link #attach} registers, which knows more of the step. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 1;
    }

    protected final Hook hook() {
        return hook;
    }
}
