package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.store.JobSchedule;
import io.etltrail.jdbc.internal.sql.ColumnValues;
import io.etltrail.jdbc.internal.sql.Deadlines;
import io.etltrail.jdbc.internal.sql.DeclaredJob;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.Entry;
import io.etltrail.spi.RunEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * Stores the schedules that this process was started with. A start leaves other jobs' schedules alone, because one
 * application may be started with different settings for each job. A schedule is withdrawn only when the application
 * that declared it runs the job without one.
 */
final class JobDeclarations {
    private static final int ATTEMPTS = 3;

    private final String application;
    private final Map<String, JobSchedule> schedules;
    private final Instant at;
    private Set<String> noLongerSet = Set.of();
    private int storedInFile = -1;
    private boolean hasWarned;

    JobDeclarations(String application, Map<String, JobSchedule> schedules, Instant at) {
        schedules.forEach((job, schedule) -> {
            if (schedule.cron() != null) {
                Deadlines.check(job, schedule.cron());
            }
        });
        this.application = Text.fit(application, Text.NAME_LIMIT);
        this.schedules = schedules;
        this.at = at;
    }

    /**
     * Stores the schedules only once, so that an old instance that reconnects does not overwrite those of a newer one.
     * A failure does not stop the log.
     */
    void store(Session session, int timesReplaced) {
        for (int attempt = 1; storedInFile != timesReplaced && attempt <= ATTEMPTS; attempt++) {
            try {
                Map<String, DeclaredJob> stored = DeclaredJob.all(session);
                schedules.forEach((job, schedule) -> store(session, job, schedule, stored.get(job)));
                noLongerSet = stored.values().stream()
                        .filter(each -> each.application().equals(application) && !schedules.containsKey(each.job()))
                        .map(DeclaredJob::job)
                        .collect(Collectors.toSet());
                storedInFile = timesReplaced;
            } catch (DataAccessException e) {
                // The first failure is most often another instance that has inserted the same row.
                if (attempt == ATTEMPTS && !schedules.isEmpty() && !hasWarned) {
                    hasWarned = true;
                    Notices.warn("The jobs' deadlines could not be stored: " + Redactor.PLAIN.rootCause(e));
                }
            }
        }
    }

    private void store(Session session, String job, JobSchedule schedule, @Nullable DeclaredJob old) {
        Duration interval = schedule.interval();
        boolean hasSameDue = old != null && Objects.equals(old.schedule().due(), schedule.due());
        boolean isSame =
                old != null && hasSameDue && Objects.equals(old.schedule().interval(), interval);
        if (old != null && isSame && old.application().equals(application)) {
            return;
        }
        ColumnValues row = new ColumnValues()
                .set("declared_by", application)
                .set("interval_ms", interval == null ? null : interval.toMillis())
                .set("due_cron", schedule.cron())
                .set(
                        "due_zone",
                        schedule.cron() == null ? null : schedule.zone().getId())
                .set("due_since", old != null && hasSameDue ? old.dueSince() : at)
                .set("declared_at", old == null || old.schedule().isEmpty() ? at : old.declaredAt());
        if (old == null) {
            row.set("job_name", job).insert(session, "etl_declared_job");
            return;
        }
        row.update(session, "etl_declared_job", "job_name", job);
        if (!isSame && !old.application().equals(application)) {
            Notices.warn("The application '" + old.application() + "' had declared another schedule for the job '" + job
                    + "'. This one replaces it.");
        }
    }

    /**
     * Withdraws the schedule of each job that these entries show running without one. Call it in the transaction that
     * stores them.
     */
    void withdrawAfter(Session session, List<Entry> entries) {
        if (noLongerSet.isEmpty()) {
            return;
        }
        for (Entry entry : entries) {
            if (entry instanceof RunEntry run
                    && noLongerSet.contains(run.source().jobName())
                    && run.source().runStartedAt().toEpochMilli() >= at.toEpochMilli()
                    && Collections.disjoint(run.attributes().keySet(), Set.of(JobSchedule.DUE, JobSchedule.INTERVAL))) {
                session.update(
                        "DELETE FROM ${s}etl_declared_job WHERE job_name = ? AND declared_by = ? AND due_since <= ?",
                        run.source().jobName(),
                        application,
                        at);
            }
        }
    }
}
