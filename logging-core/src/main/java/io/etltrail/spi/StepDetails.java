package io.etltrail.spi;

import java.util.List;

/**
 * A step's times, tables and inputs. A step may have very many inputs, so an entry lists only the tables and inputs
 * that have changed since the step's previous entry. Each one comes with its totals so far, and replaces the earlier
 * one of the same name.
 *
 * @param late whether the entry only adds checksums, or the counts of a settled chunk, to a step whose end was already
 *     logged. Only a provider that {@link LogProvider#takesLateDetails takes late details} gets such an entry.
 */
public record StepDetails(PhaseTimes times, List<TableUse> tables, List<InputUse> inputs, boolean late) {

    public static final StepDetails NONE = new StepDetails(PhaseTimes.UNKNOWN, List.of(), List.of(), false);
}
