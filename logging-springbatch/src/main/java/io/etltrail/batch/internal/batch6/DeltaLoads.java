package io.etltrail.batch.internal.batch6;

import io.etltrail.batch.DeltaLoad;
import io.etltrail.integration.TrackedRun;
import io.etltrail.internal.Names;
import io.etltrail.internal.Notices;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The delta loads that the application has declared. It finds those of a step, and warns of those that match no step.
 */
final class DeltaLoads {

    private final Attacher attacher;
    private final List<Supplier<List<DeltaLoad<?>>>> sources = new CopyOnWriteArrayList<>();
    private final Set<String> usedOrWarnedOf = ConcurrentHashMap.newKeySet();

    DeltaLoads(Attacher attacher) {
        this.attacher = attacher;
    }

    void add(Supplier<List<DeltaLoad<?>>> source) {
        sources.add(source);
    }

    List<DeltaLoad<?>> of(BatchJob job, BatchStep step) {
        List<DeltaLoad<?>> loads = all().filter(
                        load -> isFor(job, load) && load.step().equals(step.name()))
                .toList();
        loads.forEach(load -> usedOrWarnedOf.add(key(load)));
        return loads;
    }

    /**
     * Called when a job ends. A load counts as used if its window is in the job's context, which also covers the steps
     * that a restart did not run again.
     */
    void warnOfUnused(BatchJob job, TrackedRun run) {
        all().filter(load -> job.context().get(load.watermark().name() + ".from") == null)
                .forEach(load -> {
                    String why = whyUnused(load, job);
                    if (why != null && usedOrWarnedOf.add(key(load))) {
                        String warning = "The DeltaLoad of the watermark '"
                                + load.watermark().name() + "' opened no window, because " + why;
                        run.warning(warning);
                        Notices.warn(warning);
                    }
                });
    }

    /** Returns null if the load may be meant for another job, or for a step that the job did not reach. */
    private @Nullable String whyUnused(DeltaLoad<?> load, BatchJob job) {
        String step = load.step();
        List<String> ran = job.steps().stream()
                .flatMap(each -> Stream.of(each.name(), each.nameBeforeColon()))
                .toList();
        String wantedJob = load.job();
        if (wantedJob != null && !wantedJob.equals(job.name())) {
            return ran.contains(step) && !attacher.jobNames().contains(wantedJob)
                    ? "no job '" + wantedJob + "' is known. " + Names.hint(wantedJob, List.of(job.name()))
                    : null;
        }
        if (ran.contains(step)) {
            return "the step '" + step + "' is out of the listener's reach, or ran as partitions. Pass the step to"
                    + " EtlTrailListener.attach(step), or name the partitions' manager.";
        }
        List<String> known =
                Stream.concat(ran.stream(), attacher.stepNames().stream()).toList();
        boolean isMeantHere = wantedJob != null
                || attacher.allJobsHaveStarted()
                || ran.stream().anyMatch(name -> Names.areAlike(step, name) || Names.isNearMiss(step, name));
        return isMeantHere && !known.contains(step)
                ? "no step '" + step + "' is known. " + Names.hint(step, known)
                : null;
    }

    private Stream<DeltaLoad<?>> all() {
        return sources.stream().flatMap(source -> source.get().stream());
    }

    private static boolean isFor(BatchJob job, DeltaLoad<?> load) {
        return load.job() == null || load.job().equals(job.name());
    }

    private static String key(DeltaLoad<?> load) {
        return load.watermark().name() + "/" + load.job() + "/" + load.step();
    }
}
