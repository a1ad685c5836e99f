package io.etltrail.jdbc.internal.sql;

import io.etltrail.internal.store.JobSchedule;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code etl_declared_job}.
 *
 * @param declaredAt when the job was first declared
 * @param dueSince when its deadlines last changed
 */
public record DeclaredJob(String job, JobSchedule schedule, String application, Instant declaredAt, Instant dueSince) {
    /** Reads all declared jobs, by name. */
    public static Map<String, DeclaredJob> all(Session session) {
        return session.list("SELECT * FROM ${s}etl_declared_job", DeclaredJob::of).stream()
                .collect(Collectors.toMap(DeclaredJob::job, declared -> declared));
    }

    private static DeclaredJob of(ResultRow row) {
        Long intervalMs = row.optionalNumber("interval_ms");
        return new DeclaredJob(
                row.text("job_name"),
                new JobSchedule(
                        row.optionalText("due_cron"),
                        zone(row.optionalText("due_zone")),
                        intervalMs == null ? null : Duration.ofMillis(intervalMs)),
                row.text("declared_by"),
                row.time("declared_at"),
                row.time("due_since"));
    }

    /**
     * A zone that only a newer JVM knows must not break the health check of all jobs. The fallback is UTC-12, where
     * each deadline comes last, so it raises no false alarm.
     */
    private static ZoneId zone(@Nullable String id) {
        try {
            return id == null ? ZoneOffset.UTC : ZoneId.of(id);
        } catch (DateTimeException unknown) {
            return ZoneOffset.ofHours(-12);
        }
    }

    public @Nullable Deadlines deadlines() {
        return schedule.cron() == null ? null : new Deadlines(schedule.cron(), schedule.zone());
    }
}
