package io.etltrail.internal.setup;

import io.etltrail.CaptureLevel;
import io.etltrail.Retention;
import io.etltrail.SchemaMode;
import io.etltrail.internal.Text;
import io.etltrail.internal.notice.NoticeOptions;
import io.etltrail.internal.policy.Policy;
import io.etltrail.internal.store.JobSchedule;
import io.etltrail.spi.Observer;
import io.etltrail.spi.StoreSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The settings that the builder has collected. */
public final class TrailSettings {

    public final Policy policy = new Policy();
    public final List<Observer> observers = new ArrayList<>();
    public final List<LogDefinition> logs = new ArrayList<>();
    public final Map<String, String> secrets = new HashMap<>();
    public final Map<String, Duration> expectedIntervals = new HashMap<>();

    public final Map<String, Due> deadlines = new HashMap<>();
    public final NoticeOptions notices = new NoticeOptions();
    public boolean enabled = true;
    public String application = "etltrail";
    public @Nullable Path home = homeFromEnvironment();
    public @Nullable String url;
    public @Nullable DataSource dataSource;
    public @Nullable String username;
    public @Nullable String password;
    public @Nullable String schema;
    public SchemaMode schemaMode = SchemaMode.CREATE;
    public boolean keepRowData;
    public boolean storeFailuresOnly;
    public boolean strict;
    public boolean batchRecover;
    public boolean observeSql = true;
    public CaptureLevel capture = CaptureLevel.OFF;
    public @Nullable Long quotaBytes;
    public Duration heartbeat = Duration.ofSeconds(5);
    public Retention retention = Retention.FOREVER;
    public Clock clock = Clock.systemUTC();

    /** A job's deadlines. With no zone they are in the JVM's. */
    public record Due(String cron, @Nullable ZoneId zone) {}

    /** Each job's schedule, by its name as it is logged. */
    Map<String, JobSchedule> schedules() {
        Map<String, JobSchedule> schedules = new HashMap<>();
        Stream.concat(expectedIntervals.keySet().stream(), deadlines.keySet().stream())
                .forEach(job -> {
                    Due due = deadlines.getOrDefault(job, new Due("-", null));
                    schedules.put(
                            Text.fit(job, Text.NAME_LIMIT),
                            new JobSchedule(
                                    due.cron().equals("-") ? null : due.cron(),
                                    Objects.requireNonNullElse(due.zone(), ZoneId.systemDefault()),
                                    expectedIntervals.get(job)));
                });
        return Map.copyOf(schedules);
    }

    public StoreSettings store() {
        return new StoreSettings(
                StoreSettings.embedded(home).home(), url, username, password, schema, schemaMode, dataSource);
    }

    private static @Nullable Path homeFromEnvironment() {
        String home = System.getenv("ETLTRAIL_HOME");
        return home == null || home.isBlank() ? null : Path.of(home);
    }
}
