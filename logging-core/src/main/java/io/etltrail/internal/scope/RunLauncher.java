package io.etltrail.internal.scope;

import io.etltrail.Run;
import io.etltrail.Status;
import io.etltrail.Work;
import io.etltrail.integration.TrackedRun;
import io.etltrail.integration.TrackedStep;
import io.etltrail.internal.Ids;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.policy.ScopeRules;
import io.etltrail.internal.store.JobSchedule;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gathers what is known of a run before it starts. */
public final class RunLauncher implements TrackedRun.Launcher {

    private final TrailRuntime runtime;
    private final String job;
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final Map<String, String> attributes = new LinkedHashMap<>();
    private @Nullable UUID restartOf;
    private @Nullable StepScope caller;

    public RunLauncher(TrailRuntime runtime, String job) {
        this.runtime = runtime;
        this.job = Text.fit(job, Text.NAME_LIMIT);
        JobSchedule schedule = runtime.options().schedules().get(this.job);
        if (schedule != null) {
            attribute(JobSchedule.INTERVAL, schedule.interval());
            attribute(JobSchedule.DUE, schedule.due());
        }
    }

    @Override
    public RunLauncher parameter(String name, @Nullable Object value) {
        if (value != null) {
            parameters.put(name, Text.of(value));
        }
        return this;
    }

    @Override
    public RunLauncher attribute(String name, @Nullable Object value) {
        if (value != null) {
            attributes.put(name, Text.of(value));
        }
        return this;
    }

    @Override
    public RunLauncher restartOf(UUID runId) {
        restartOf = runId;
        return this;
    }

    @Override
    public RunLauncher calledBy(TrackedStep step) {
        caller = (StepScope) step;
        return this;
    }

    @Override
    public <E extends Exception> Status run(Work<Run, E> work) throws E {
        RunScope run = start();
        ContainerScope.perform(run, scope -> {
            run.requireAudited();
            work.in(scope);
            run.requireAudited();
        });
        return run.status();
    }

    @Override
    public RunScope start() {
        RunScope run = create(Ids.next(), runtime.options().clock().instant(), true);
        run.begin();
        return run;
    }

    @Override
    public RunScope start(Instant startedAt) {
        RunScope run = create(Ids.next(), startedAt, true);
        run.countTimeSinceStart();
        run.begin();
        return run;
    }

    @Override
    public RunScope join(UUID runId, Instant startedAt) {
        return create(runId, startedAt, false);
    }

    private RunScope create(UUID id, Instant startedAt, boolean owned) {
        Redactor redactor = (caller == null ? runtime.options().redactor() : caller.redactor()).learn(parameters);
        Source source = new Source(id, job, startedAt, null, job);
        ObserverSpans spans = owned
                ? ObserverSpans.begin(
                        runtime.options().observers(),
                        source,
                        null,
                        caller == null ? ObserverSpans.NONE : caller.spans())
                : ObserverSpans.NONE;
        spans.tell(span -> attributes.putAll(span.attributes()));
        RunEntry entry = new RunEntry(
                source,
                State.running(startedAt),
                caller == null ? null : caller.run().id(),
                restartOf,
                Jvm.COMPUTER,
                Jvm.OPERATOR,
                redactor.values(parameters),
                redactor.values(attributes),
                true);
        runtime.runStarted();
        runtime.attachCapture();
        ScopeRules rules = runtime.options().policy().forJob(job);
        return new RunScope(
                runtime,
                entry,
                rules,
                new EventFactory(source, source.jobId(), rules.events(), redactor, spans),
                caller,
                owned);
    }
}
