package io.etltrail.query.internal.analysis;

import io.etltrail.query.Progress;
import io.etltrail.query.TimeSpent;
import io.etltrail.query.TimeSpent.Part;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.TableUse;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step in one run, with what is known about where its time went. */
record TimedStep(Progress progress, List<TableUse> tables) {
    /** A phase or table stands out if it is the largest, and takes at least a third of the time. */
    static final int SHARE = 3;

    private record TimedPhase(String name, Function<PhaseTimes, @Nullable Long> ms) {}

    private static final List<TimedPhase> PHASES = List.of(
            new TimedPhase("read", PhaseTimes::readMs),
            new TimedPhase("process", PhaseTimes::processMs),
            new TimedPhase("write", PhaseTimes::writeMs),
            new TimedPhase("commit", PhaseTimes::commitMs));

    TimeSpent timeSpent() {
        return timeAbove(null);
    }

    /**
     * Explains why this step took longer than the same step in another run. That is null if the other run lacks the
     * step.
     */
    TimeSpent timeAbove(@Nullable TimedStep quicker) {
        long whole = progress.msSoFarOrZero()
                - (quicker == null ? 0 : quicker.progress().msSoFarOrZero());
        Part phase = largest(PHASES.stream().flatMap(each -> growth(each, quicker).stream()), whole);
        // A run whose SQL was not watched has no tables, which does not mean that it spent no time in them.
        if (quicker != null && quicker.tables().isEmpty()) {
            return new TimeSpent(phase, null);
        }
        Stream<Part> parts = tables.stream()
                .filter(table -> phase == null || mayExplain(table, phase))
                .map(table -> new Part(
                        StepTableNames.of(table, tables),
                        table.elapsedMs() - (quicker == null ? 0 : quicker.msIn(table))));
        return new TimeSpent(phase, largest(parts, phase == null ? whole : phase.ms()));
    }

    private Optional<Part> growth(TimedPhase phase, @Nullable TimedStep quicker) {
        Long more = phase.ms().apply(progress.times());
        Long less = quicker == null
                ? Long.valueOf(0)
                : phase.ms().apply(quicker.progress().times());
        return more == null || less == null ? Optional.empty() : Optional.of(new Part(phase.name(), more - less));
    }

    private static boolean mayExplain(TableUse table, Part phase) {
        return switch (phase.name()) {
            case "read" -> table.wasRead();
            case "write" -> !table.wasRead() || StepTableNames.mayBeWritten(table);
            case "commit" -> false;
            default -> true;
        };
    }

    private long msIn(TableUse table) {
        return tables.stream()
                .filter(own ->
                        own.database().equals(table.database()) && own.table().equals(table.table()))
                .mapToLong(TableUse::elapsedMs)
                .sum();
    }

    private static @Nullable Part largest(Stream<Part> parts, long whole) {
        return parts.max(Comparator.comparingLong(Part::ms))
                .filter(part -> part.ms() > 0 && SHARE * part.ms() >= whole)
                .orElse(null);
    }
}
