package io.etltrail.internal.journal;

import io.etltrail.spi.InputUse;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.TableUse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Merges several entries of one step into one. The newest entry supplies the state and the counts. Tables and inputs
 * are collected from all of them, because each entry lists only those that had changed.
 */
public final class NewestStep {

    private final Map<List<String>, TableUse> tables = new LinkedHashMap<>();
    private final Map<String, InputUse> inputs = new LinkedHashMap<>();
    private StepEntry newest;
    private boolean allAreLate = true;

    public NewestStep(StepEntry first) {
        newest = first;
        add(first);
    }

    /** Merges a later entry, and returns how many new tables and inputs it has added. */
    public int add(StepEntry later) {
        int before = size();
        newest = later;
        StepDetails details = later.details();
        allAreLate &= details.late();
        details.tables().forEach(table -> tables.put(List.of(table.database(), table.table()), table));
        details.inputs().forEach(input -> inputs.put(input.source(), input));
        return size() - before;
    }

    /** How many tables and inputs it lists. */
    int size() {
        return tables.size() + inputs.size();
    }

    public StepEntry entry() {
        return withDetails(
                newest,
                new StepDetails(
                        newest.details().times(),
                        List.copyOf(tables.values()),
                        List.copyOf(inputs.values()),
                        allAreLate));
    }

    /** The entry without its tables and inputs, for repeating the step's state after those have been journaled. */
    static StepEntry withoutChanges(StepEntry step) {
        return withDetails(step, new StepDetails(step.details().times(), List.of(), List.of(), false));
    }

    private static StepEntry withDetails(StepEntry step, StepDetails details) {
        return step.with(step.state(), step.counts(), details);
    }
}
