package io.etltrail.jdbc.internal.write;

import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Status;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.InputUse;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.TableUse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Creates substitutes for an entry that a database has refused, either to probe the database or to be stored instead.
 */
final class SubstituteEntries {

    /** The name given to a run or step whose real name was refused. */
    static final String UNNAMED = "unnamed";

    private static final String ERROR_REFUSED = "The database refused the text of this error.";

    /** Entries of one kind go into the same tables. */
    record Kind(Class<?> type, boolean isFailure, boolean hasSources, boolean hasTables) {}

    private SubstituteEntries() {}

    /** The entry may have at most one record. */
    static Kind kindOf(Entry entry) {
        if (entry instanceof StepEntry step) {
            return new Kind(
                    StepEntry.class,
                    false,
                    !step.details().inputs().isEmpty(),
                    !step.details().tables().isEmpty());
        }
        if (entry instanceof RecordsEntry records) {
            RecordRow row = records.rows().get(0);
            return new Kind(RecordsEntry.class, row.outcome().isFailure(), row.origin() != null, false);
        }
        return new Kind(entry.getClass(), false, false, false);
    }

    static @Nullable Source sourceOf(Entry entry) {
        if (entry instanceof RecordsEntry records) {
            return records.source();
        }
        if (entry instanceof EventEntry event) {
            return event.source();
        }
        if (entry instanceof StepEntry step) {
            return step.source();
        }
        return entry instanceof RunEntry run ? run.source() : entry instanceof GapEntry gap ? gap.source() : null;
    }

    static Source unnamed(Source source) {
        return new Source(source.runId(), UNNAMED, source.runStartedAt(), source.stepId(), UNNAMED);
    }

    /** An entry of the same kind, run and step, with none of its contents. It needs the same tables, rights and locks. */
    static Entry blank(Entry entry) {
        Source source = sourceOf(entry);
        return source == null ? entry : blank(entry, source, null);
    }

    /** Returns a blank entry of the same kind in a new run, so that nothing about the entry's own run affects it. */
    static Entry unrelated(Entry entry) {
        Source source = sourceOf(entry);
        if (source == null) {
            return entry;
        }
        UUID step = source.stepId() == null ? null : UUID.randomUUID();
        return blank(entry, new Source(UUID.randomUUID(), UNNAMED, Instant.now(), step, UNNAMED), "0");
    }

    private static Entry blank(Entry entry, Source source, @Nullable String key) {
        Instant now = Instant.now();
        Kind kind = kindOf(entry);
        State ended = new State(Status.SUCCEEDED, now, now, 0L, null);
        if (entry instanceof RecordsEntry records) {
            RecordRow row = records.rows().get(0);
            Outcome outcome = kind.isFailure() ? Outcome.ROLLED_BACK : Outcome.WRITTEN;
            long ms = now.toEpochMilli();
            RecordRow.Origin origin = kind.hasSources() ? new RecordRow.Origin(UNNAMED, 1) : null;
            return new RecordsEntry(
                    source, List.of(new RecordRow(row.position(), key, outcome, null, Map.of(), ms, ms, origin)));
        }
        if (entry instanceof EventEntry) {
            return new EventEntry(
                    source, Set.of(), EventEntry.INFORMATION, now, now, 0, null, null, null, null, null, null, null);
        }
        if (entry instanceof StepEntry) {
            StepDetails details = new StepDetails(
                    PhaseTimes.UNKNOWN,
                    kind.hasTables()
                            ? List.of(new TableUse(UNNAMED, UNNAMED, null, null, null, null, true, 1, 0))
                            : List.of(),
                    kind.hasSources() ? List.of(new InputUse(UNNAMED, null, null, 0)) : List.of(),
                    false);
            return new StepEntry(source, ended, null, Counts.UNKNOWN, details, null);
        }
        return entry instanceof RunEntry
                ? new RunEntry(source, ended, null, null, "", "", Map.of(), Map.of(), true)
                : new GapEntry(source, 0, "");
    }

    /** The entry without what goes into the tables behind the views of tables, sources, totals and breaches. */
    static Entry withoutUsage(Entry entry) {
        if (entry instanceof RecordsEntry records) {
            return new RecordsEntry(
                    records.source(),
                    records.rows().stream()
                            .map(SubstituteEntries::withoutOrigin)
                            .toList());
        }
        return withoutChecks(withoutSources(withoutTables(entry)));
    }

    /**
     * Returns reduced versions of a run's or step's entry, so that at least its status and times can be stored. They
     * lack each optional part, and each combination of parts. A version comes after all versions that lack only some of
     * the same parts. Other entries have no reduced versions.
     */
    static List<Entry> reducedVersions(Entry entry) {
        List<Entry> versions = new ArrayList<>(List.of(entry));
        List<UnaryOperator<Entry>> losses = List.of(
                each -> withState(each, state -> withExit(state, state.exitCode())),
                each -> withState(each, state -> withExit(state, null)),
                SubstituteEntries::withoutChecks,
                SubstituteEntries::withoutTables,
                SubstituteEntries::withoutSources,
                each -> withState(each, state -> state.error() == null ? state : withError(state, ERROR_REFUSED)),
                SubstituteEntries::withoutDetails,
                SubstituteEntries::withoutName);
        for (UnaryOperator<Entry> loss : losses) {
            versions.addAll(versions.stream().map(loss).toList());
        }
        versions.add(withState(versions.get(versions.size() - 1), state -> withError(state, null)));
        return versions.stream().distinct().skip(1).toList();
    }

    private static Entry withState(Entry entry, UnaryOperator<State> change) {
        if (entry instanceof RunEntry run) {
            return run.with(change.apply(run.state()), run.logComplete());
        }
        return entry instanceof StepEntry step
                ? step.with(change.apply(step.state()), step.counts(), step.details())
                : entry;
    }

    /** Copies the state with this exit code and no exit description. */
    private static State withExit(State state, @Nullable String code) {
        return new State(
                state.status(),
                state.startedAt(),
                state.endedAt(),
                state.elapsedMs(),
                state.error(),
                code,
                null,
                state.breaches());
    }

    private static State withError(State state, @Nullable String error) {
        return new State(
                state.status(),
                state.startedAt(),
                state.endedAt(),
                state.elapsedMs(),
                error,
                state.exitCode(),
                state.exitDescription(),
                state.breaches());
    }

    /** Removes the control totals and the breaches. The entry's error still describes the first breach. */
    private static Entry withoutChecks(Entry entry) {
        return withState(
                entry instanceof StepEntry step
                        ? step.with(step.state(), step.counts().withoutTotals(), step.details())
                        : entry,
                state -> state.withBreaches(List.of()));
    }

    private static Entry withoutTables(Entry entry) {
        return entry instanceof StepEntry step
                ? withUsage(step, List.of(), step.details().inputs())
                : entry;
    }

    private static Entry withoutSources(Entry entry) {
        return entry instanceof StepEntry step ? withUsage(step, step.details().tables(), List.of()) : entry;
    }

    private static StepEntry withUsage(StepEntry step, List<TableUse> tables, List<InputUse> inputs) {
        StepDetails details = new StepDetails(
                step.details().times(), tables, inputs, step.details().late());
        return step.with(step.state(), step.counts(), details);
    }

    private static RecordRow withoutOrigin(RecordRow row) {
        return new RecordRow(
                row.position(),
                row.key(),
                row.outcome(),
                row.rejection(),
                row.attributes(),
                row.startedAtMs(),
                row.endedAtMs(),
                null,
                row.kind());
    }

    private static Entry withoutDetails(Entry entry) {
        if (entry instanceof RunEntry run) {
            return new RunEntry(
                    run.source(),
                    run.state(),
                    run.parentRunId(),
                    run.restartOf(),
                    "",
                    "",
                    Map.of(),
                    Map.of(),
                    run.logComplete());
        }
        return entry instanceof StepEntry step ? step.with(step.state(), Counts.UNKNOWN, StepDetails.NONE) : entry;
    }

    private static Entry withoutName(Entry entry) {
        if (entry instanceof RunEntry run) {
            return new RunEntry(
                    unnamed(run.source()),
                    run.state(),
                    run.parentRunId(),
                    run.restartOf(),
                    run.computer(),
                    run.operator(),
                    run.parameters(),
                    run.attributes(),
                    run.logComplete());
        }
        return entry instanceof StepEntry step
                ? new StepEntry(
                        unnamed(step.source()), step.state(), step.parentStepId(), step.counts(), step.details(), null)
                : entry;
    }
}
