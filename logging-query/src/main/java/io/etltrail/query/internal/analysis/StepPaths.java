package io.etltrail.query.internal.analysis;

import io.etltrail.query.RecordInfo;
import io.etltrail.query.internal.format.StepOutline;
import io.etltrail.query.internal.store.StepQueries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each record the name of its step, as {@link StepOutline#nameOf} writes it. */
public final class StepPaths {

    private StepPaths() {}

    public static Map<RecordInfo, String> of(StepQueries steps, List<RecordInfo> records) {
        Map<RecordInfo, String> paths = new HashMap<>();
        records.forEach(record -> paths.put(record, record.step()));
        // The path of a top-level step is just its name, so the steps of most runs need not be read.
        for (int masterId : steps.runsWithInnerStepsAmong(
                records.stream().map(RecordInfo::detailId).distinct().toList())) {
            StepOutline outline = new StepOutline(steps.of(masterId));
            records.forEach(
                    record -> outline.byId(record.stepId()).ifPresent(step -> paths.put(record, outline.nameOf(step))));
        }
        return paths;
    }
}
