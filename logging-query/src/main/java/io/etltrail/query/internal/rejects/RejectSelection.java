package io.etltrail.query.internal.rejects;

import io.etltrail.query.FailureFilter;
import io.etltrail.query.KeptInput;
import io.etltrail.query.Page;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.Results;
import io.etltrail.query.internal.analysis.FailureCauses;
import io.etltrail.query.internal.store.StoreAccess;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The failed records that go into a reject file. Each iteration reads them from the store again. */
public record RejectSelection(
        StoreAccess store,
        FailureCauses causes,
        FailureFilter filter,
        @Nullable String step,
        @Nullable String source) {

    /** A page of the largest inputs still fits a small heap. */
    private static final int PAGE = 500;

    /** @param step for a partition, the name of its worker step */
    record Reject(RecordInfo record, String step, @Nullable KeptInput input) {}

    public RejectSelection ofStep(@Nullable String name) {
        return new RejectSelection(store, causes, filter, name, source);
    }

    public RejectSelection ofSource(@Nullable String name) {
        return new RejectSelection(store, causes, filter, step, name);
    }

    /**
     * Passes each selected record to the action. Returns how many were left out because their outcome is not one of the
     * default outcomes.
     */
    long forEach(Consumer<Reject> action) {
        Results<RecordInfo> failures = causes.recordsOf(filter);
        Map<Integer, String> stepNames = new HashMap<>();
        long leftOut = 0;
        String next = null;
        do {
            Page<RecordInfo> page = failures.page(PAGE, next);
            Map<RecordInfo, KeptInput> inputs =
                    store.ask(queries -> queries.inputs().of(page.items()));
            for (RecordInfo record : page.items()) {
                String worker = stepNames.computeIfAbsent(
                        record.original().detailId(),
                        id -> store.ask(queries -> queries.inputs().stepName(id)));
                if (!isChosen(record, worker)) {
                    continue;
                }
                if (filter.outcomes() != null || FailureFilter.REJECTED_OR_LOST.contains(record.outcome())) {
                    action.accept(new Reject(record, worker, inputs.get(record)));
                } else {
                    leftOut++;
                }
            }
            next = page.next();
        } while (next != null);
        return leftOut;
    }

    static String fileName(RecordInfo record) {
        String path = Objects.toString(record.source(), "");
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    private boolean isChosen(RecordInfo record, String worker) {
        return (step == null
                        || step.equals(worker)
                        || step.equals(record.original().step()))
                && (source == null || source.equals(record.source()) || source.equals(fileName(record)));
    }
}
