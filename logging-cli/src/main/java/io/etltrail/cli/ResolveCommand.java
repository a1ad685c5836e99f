package io.etltrail.cli;

import io.etltrail.EtlTrailException;
import io.etltrail.Phase;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.LogReader;
import io.etltrail.query.Page;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.Results;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.repair.Resolver;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resolve",
        description = "Mark failed records as needing no more work: one key, one cause, or a run's unreadable lines.")
final class ResolveCommand extends StoreCommand {
    private static final int PAGE = 5_000;

    @Parameters(
            paramLabel = "KEY",
            arity = "0..1",
            description = "The business key, exactly, or FILE:LINE for an unreadable line.")
    @Nullable
    String key;

    @Option(names = "--note", paramLabel = "TEXT", required = true, description = "Why. It is kept with who and when.")
    String note = "";

    @Option(names = "--kind", paramLabel = "KIND", description = "Only records of this kind.")
    @Nullable
    String kind;

    @Option(names = "--job", paramLabel = "JOB", description = "Only this job.")
    @Nullable
    String job;

    @Option(names = "--run", paramLabel = "RUN", description = "Only what failed in this run. " + RUN_FORMS)
    @Nullable
    String run;

    @Option(
            names = "--cause",
            paramLabel = "ID",
            description = "All of the run's records of this cause. 'etltrail rejects --by-cause' shows the ids.")
    @Nullable
    String cause;

    @Option(
            names = "--unreadable",
            description = "All of the run's unreadable lines, as once their corrections are loaded.")
    boolean unreadable;

    @Override
    public Integer call() {
        if (Stream.of(key != null, cause != null, unreadable)
                        .filter(given -> given)
                        .count()
                != 1) {
            throw mistake("Give one of KEY, --cause and --unreadable.");
        }
        if (key == null && run == null) {
            throw mistake("Give --run too, so that nothing is resolved that has failed since you looked.");
        }
        if (note.isBlank()) {
            throw mistake("--note must say why.");
        }
        return reading(log -> {
            RunInfo chosen = run == null ? null : log.run(run, job);
            try (Resolver resolver = Resolver.open(settings().store())) {
                long resolved = key != null
                        ? resolver.resolve(failuresOfKey(log, key, chosen), note)
                        : resolveGroup(log, Objects.requireNonNull(chosen), resolver);
                out().println("Resolved " + Display.number(resolved) + (resolved == 1 ? " record." : " records."));
            }
        });
    }

    private List<RecordInfo> failuresOfKey(LogReader log, String wanted, @Nullable RunInfo chosen) {
        Set<String> runs = chosen == null ? null : idsWithin(log, chosen);
        List<RecordInfo> found = log.unresolved(wanted).stream()
                .filter(this::hasKind)
                .filter(failure -> job == null
                        || failure.original().job().equals(job)
                        || failure.job().equals(job))
                .filter(failure -> runs == null || isIn(runs, failure))
                .toList();
        if (found.isEmpty()) {
            throw new EtlTrailException("No unresolved failure has the key '" + wanted + "'"
                    + (kind == null && job == null && run == null ? "" : " and fits the options")
                    + ". 'etltrail record' shows its history, and 'etltrail rejects --unresolved' what is open.");
        }
        if (found.size() > 1
                && (chosen == null
                        || found.stream()
                                        .map(each -> each.original().kind())
                                        .distinct()
                                        .count()
                                > 1)) {
            found.stream()
                    .map(RecordInfo::original)
                    .forEach(failure -> note("run " + failure.masterId() + " of '" + failure.job() + "' at "
                            + Display.time(failure.endedAt()) + ", step '" + failure.step() + "', kind '"
                            + failure.kind()
                            + "': " + Objects.requireNonNullElse(Phrases.reason(failure), failure.outcome())));
            throw new EtlTrailException("These " + found.size() + " unresolved failures have the key '" + wanted
                    + "', and none was resolved. Say which with --run, --job or --kind.");
        }
        return found;
    }

    private long resolveGroup(LogReader log, RunInfo chosen, Resolver resolver) {
        if (!chosen.status().hasEnded()) {
            throw new EtlTrailException("Run " + chosen.masterId() + " is " + chosen.status()
                    + ", so more of its records may yet fail. Resolve them once it has ended.");
        }
        Set<String> runs = idsWithin(log, chosen);
        Results<RecordInfo> failures =
                log.failures(FailureFilter.of(chosen).unresolved().withCause(cause));
        long resolved = 0;
        long failedLater = 0;
        String next = null;
        do {
            Page<RecordInfo> page = failures.page(PAGE, next);
            Map<Boolean, List<RecordInfo>> byIsOwn = page.items().stream()
                    .filter(this::hasKind)
                    .filter(failure -> !unreadable
                            || (failure.original().phase() == Phase.READ
                                    && !failure.original().hasRecordKey()))
                    .collect(Collectors.partitioningBy(failure -> isIn(runs, failure)));
            resolved += resolver.resolve(byIsOwn.getOrDefault(true, List.of()), note);
            failedLater += byIsOwn.getOrDefault(false, List.of()).size();
            next = page.next();
        } while (next != null);
        if (failedLater > 0) {
            note(failedLater + " more have failed again in later runs, and stay unresolved there.");
        }
        return resolved;
    }

    private boolean hasKind(RecordInfo failure) {
        return kind == null || failure.original().kind().equals(kind);
    }

    private static boolean isIn(Set<String> runs, RecordInfo failure) {
        return runs.contains(failure.runId())
                || runs.contains(failure.original().runId());
    }

    private static Set<String> idsWithin(LogReader log, RunInfo run) {
        return log.withDescendants(run).stream().map(RunInfo::runId).collect(Collectors.toSet());
    }
}
