package io.etltrail.batch.internal.batch6;

import io.etltrail.batch.internal.batch6.DeadExecutions.Blocking;
import io.etltrail.integration.Recovery;
import io.etltrail.internal.Notices;
import io.etltrail.internal.policy.CauseChain;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/**
 * Decides when crash recovery runs: at application start, before a launch, and when a restart begins. The caller waits
 * for the store only if the repository has an execution that may block a restart.
 */
final class JobRecovery {

    static final String SETTING =
            "With etltrail.batch.recover=true, or batchRecover(true) on the builder, it is marked as"
                    + " failed once its process and its workers are proven dead.";

    private static final Duration FOR_RESTART = Duration.ofSeconds(30);
    private static final Duration FOR_OTHER_RUN = Duration.ofSeconds(2);

    private static final Set<String> LAUNCHES = Set.of("run", "start", "restart", "startNextInstance");

    private final ExecutionTracker tracker;
    private final Attacher attacher;
    private final Recovery recovery;

    /**
     * One lock for each job name. While one recovery waits for a dead connection's row lock, further launches must not
     * each add another waiting update.
     */
    private final Map<String, Lock> checks = new ConcurrentHashMap<>();

    private volatile Recovery.Work unfinished = limit -> {};

    JobRecovery(ExecutionTracker tracker, Attacher attacher, Recovery recovery) {
        this.tracker = tracker;
        this.attacher = attacher;
        this.recovery = recovery;
    }

    /** Checks every attached job. */
    void checkAll() {
        check(attacher.jobs(), null);
    }

    /** Checks a job the first time that its name is seen, and before every launch if {@code batch.recover} is on. */
    void checkBeforeLaunch(@Nullable Object job, @Nullable JobParameters parameters) {
        if (Delegates.targetOf(job) instanceof AbstractJob known
                && (recovery.isEnabled() || !checks.containsKey(known.getName()))) {
            check(List.of(known), parameters);
        }
    }

    /**
     * Waits for the background recovery, because a short-lived application may close its repository as soon as its job
     * ends. A restart waits longer, since it usually has a chunk to settle.
     */
    void jobEnds(boolean isRestart) {
        unfinished.await(isRestart ? FOR_RESTART : FOR_OTHER_RUN);
    }

    /** Intercepts every method of a launcher or operator. */
    @Nullable
    Object launch(MethodInvocation call) throws Throwable {
        AbstractJob job = argument(call, AbstractJob.class);
        JobParameters parameters = argument(call, JobParameters.class);
        if (LAUNCHES.contains(call.getMethod().getName())) {
            tracker.guard(() -> {
                if (job != null) {
                    checkBeforeLaunch(job, parameters);
                } else if (recovery.isEnabled()) {
                    checkAll();
                }
            });
        }
        try {
            return call.proceed();
        } catch (Exception e) {
            // Compare by name, since the exception's package differs between versions. An operator may wrap it.
            if (CauseChain.rootFirst(e).stream()
                    .anyMatch(
                            cause -> cause.getClass().getSimpleName().equals("JobExecutionAlreadyRunningException"))) {
                tracker.guard(() -> refused(job == null ? attacher.jobs() : List.of(job), parameters));
            }
            throw e;
        }
    }

    private void refused(List<AbstractJob> jobs, @Nullable JobParameters parameters) {
        String runs = inRepositories(jobs)
                .flatMap(job -> blocking(job, parameters).stream())
                .map(blocking -> "run " + blocking.runId() + " of '"
                        + blocking.execution().name() + "'")
                .collect(Collectors.joining(", "));
        String remedy;
        if (runs.isEmpty()) {
            remedy = "If it has died before EtlTrail logged it, only you can mark it as failed in the repository.";
        } else if (recovery.isEnabled()) {
            remedy = "There is no proof that it and all its workers are dead. If they are, and the store is up, deliver"
                    + " their journals with 'etltrail replay', or else vouch for it with 'etltrail abandon RUN', and launch"
                    + " the job again.";
        } else {
            remedy = "If it has died, it stays so until it is marked as failed. " + SETTING;
        }
        Notices.warn("Spring Batch refused a launch, because its repository lists an execution as running"
                + (runs.isEmpty() ? "" : " (" + runs + ")") + ". If its process is alive, wait for its end. " + remedy);
    }

    private void check(List<AbstractJob> jobs, @Nullable JobParameters parameters) {
        Map<DeadExecutions, List<Blocking>> wanted = new LinkedHashMap<>();
        inRepositories(jobs).forEach(job -> {
            boolean isFirst = checks.putIfAbsent(job.job(), new ReentrantLock()) == null;
            List<Blocking> blocking = blocking(job, parameters).stream()
                    .filter(each -> !tracker.owns(each.runId()))
                    .toList();
            if (isFirst || !blocking.isEmpty() || tracker.isRestarting(job.job())) {
                wanted.put(job, blocking);
            }
        });
        if (wanted.isEmpty()) {
            return;
        }
        Recovery.Work work = recovery.inBackground(
                () -> wanted.forEach((job, blocking) -> tracker.guard(() -> recover(job, blocking))));
        if (wanted.values().stream().allMatch(Collection::isEmpty)) {
            unfinished = work;
        } else {
            work.await(FOR_RESTART);
        }
    }

    private static List<Blocking> blocking(DeadExecutions job, @Nullable JobParameters parameters) {
        try {
            return job.blocking(parameters);
        } catch (DataAccessException | TransactionException e) {
            return List.of(); // The repository is down or has no tables yet. The launch itself will report that.
        }
    }

    private void recover(DeadExecutions job, List<Blocking> blocking) {
        Lock lock = checks.computeIfAbsent(job.job(), unused -> new ReentrantLock());
        try {
            if (lock.tryLock(5, TimeUnit.SECONDS)) {
                try {
                    blocking.forEach(each -> job.recover(each, recovery));
                    recovery.settleChunks(job.job(), chunk -> ChunkIds.endOf(chunk, job.job(), job.repository()));
                } finally {
                    lock.unlock();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Leaves out jobs with a resourceless repository, which keeps nothing after its process dies. */
    private static Stream<DeadExecutions> inRepositories(List<AbstractJob> jobs) {
        return jobs.stream()
                .flatMap(job -> PrivateField.JOB_REPOSITORY.of(job) instanceof JobRepository repository
                                && !(Delegates.targetOf(repository) instanceof ResourcelessJobRepository)
                        ? Stream.of(new DeadExecutions(job.getName(), repository))
                        : Stream.empty())
                .distinct();
    }

    private static <T> @Nullable T argument(MethodInvocation call, Class<T> type) {
        return Stream.of(call.getArguments())
                .map(each -> each instanceof ScopedObject ? null : Delegates.targetOf(each))
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }
}
