package io.etltrail;

import io.etltrail.internal.Names;
import io.etltrail.internal.policy.ScopeSelector;
import io.etltrail.internal.setup.LogDefinition;
import io.etltrail.internal.setup.TrailSettings;
import io.etltrail.internal.setup.TrailSetup;
import io.etltrail.internal.template.AppliedTemplates;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.Observer;
import io.etltrail.spi.StoreSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Configures an {@link EtlTrail}. Spring properties, templates and the command line are all applied through it. */
public final class EtlTrailBuilder {

    private static final long SMALLEST_QUOTA = 1024 * 1024;

    private final TrailSettings settings = new TrailSettings();
    private final AppliedTemplates origins = new AppliedTemplates();

    EtlTrailBuilder() {}

    TrailSettings settings() {
        return settings;
    }

    AppliedTemplates origins() {
        return origins;
    }

    /** Applies an XML template, a saved SSIS template or an SSIS package. Later calls override what it sets. */
    public EtlTrailBuilder template(Path file) {
        Template.load(file).applyTo(this);
        return this;
    }

    /** With false, nothing is logged. Watermarks still work, because delta loads depend on them. */
    public EtlTrailBuilder enabled(boolean enabled) {
        settings.enabled = enabled;
        return this;
    }

    /** The application's name, for the logs that have a column for it. */
    public EtlTrailBuilder application(String name) {
        settings.application = name;
        return this;
    }

    /** The folder, on a local disk, for the journal and the embedded store. */
    public EtlTrailBuilder home(Path home) {
        settings.home = home;
        return this;
    }

    /** Puts the store into a database, which gets connections of its own. Its driver must be on the class path. */
    public EtlTrailBuilder jdbc(String url, @Nullable String username, @Nullable String password) {
        return jdbc(url).username(username).password(password);
    }

    /** Sets the store's URL, and leaves its credentials as they are. */
    public EtlTrailBuilder jdbc(String url) {
        settings.url = url.strip();
        settings.dataSource = null;
        return this;
    }

    /**
     * Connects to the store through a data source instead of a URL. The data source should be used only for the store,
     * and must take no part in the application's transactions. Its SQL is never watched, and the trail does not close
     * it.
     *
     * @param name identifies the database in the home's journals, so use a different name for a different database
     */
    public EtlTrailBuilder dataSource(String name, DataSource dataSource) {
        if (!name.matches("[\\w./-]+")) {
            throw new EtlTrailException(
                    "The name of the store's data source must be letters, digits, dots, dashes and slashes, not '"
                            + name + "'.");
        }
        settings.url = StoreSettings.DATA_SOURCE + name;
        settings.dataSource = Objects.requireNonNull(dataSource);
        return this;
    }

    /** The user of the store's connections. */
    public EtlTrailBuilder username(@Nullable String username) {
        settings.username = username;
        return this;
    }

    /** The password of the store's connections. */
    public EtlTrailBuilder password(@Nullable String password) {
        settings.password = password;
        return this;
    }

    /** Puts the store's tables into a schema of their own. On MariaDB and MySQL that is a database. */
    public EtlTrailBuilder schema(String schema) {
        settings.schema = schema.strip();
        return this;
    }

    public EtlTrailBuilder schemaMode(SchemaMode mode) {
        settings.schemaMode = mode;
        return this;
    }

    /** How the records of every job are logged. */
    public EtlTrailBuilder records(Consumer<RecordSettings> records) {
        return records(null, null, records);
    }

    /**
     * How the records of one job, or of one step and the steps in it, are logged.
     *
     * @param job null for the step of that name in every job
     * @param step null for the whole job
     */
    public EtlTrailBuilder records(@Nullable String job, @Nullable String step, Consumer<RecordSettings> records) {
        records.accept(settings.policy.at(new ScopeSelector(job, step)).records());
        return this;
    }

    /** Sets expectations, such as a minimum number of rows, for every job. */
    public EtlTrailBuilder expect(Consumer<ExpectSettings> expect) {
        return expect(null, null, expect);
    }

    /**
     * Sets expectations for one job, or for one step and the steps in it.
     *
     * @param job null for the step of that name in every job
     * @param step null for the whole job
     */
    public EtlTrailBuilder expect(@Nullable String job, @Nullable String step, Consumer<ExpectSettings> expect) {
        expect.accept(settings.policy.at(new ScopeSelector(job, step)).expect());
        return this;
    }

    /** Which events every job logs, and where. */
    public EtlTrailBuilder events(Consumer<EventSettings> events) {
        return events(null, null, events);
    }

    /**
     * Which events one job, flow or step and the steps in it log, and where.
     *
     * @param job null for the flow or step of that name in every job
     * @param step the name of a flow or step, or null for the job itself
     */
    public EtlTrailBuilder events(@Nullable String job, @Nullable String step, Consumer<EventSettings> events) {
        events.accept(settings.policy.at(new ScopeSelector(job, step)).events());
        return this;
    }

    /** Adds an observer, such as the one that keeps Micrometer's meters. */
    public EtlTrailBuilder observer(Observer observer) {
        settings.observers.add(observer);
        return this;
    }

    /** Keeps the raw line of a parse error and the row in a driver's error, which are dropped by default. */
    public EtlTrailBuilder keepRowData(boolean keep) {
        settings.keepRowData = keep;
        return this;
    }

    /**
     * With true, the store only counts written and filtered records, as with {@link RecordSettings#failuresOnly}. The
     * other logs still get every record.
     */
    public EtlTrailBuilder storeFailuresOnly(boolean only) {
        settings.storeFailuresOnly = only;
        return this;
    }

    /**
     * Adds named values to mask, such as the application's configuration. Each value whose name looks like a secret's,
     * and each secret in a URL, is masked in all logged text. Environment variables and system properties are included
     * by default.
     */
    public EtlTrailBuilder secretsIn(Map<String, String> values) {
        settings.secrets.putAll(values);
        return this;
    }

    /**
     * Adds a named log of a known type, in addition to the store. If a template has defined a log of that name and
     * type, these settings override its individual settings. If the type differs, this log replaces it.
     */
    public EtlTrailBuilder log(String name, String type, Map<String, String> logSettings) {
        Map<String, String> merged = new HashMap<>();
        LogDefinition overridden = origins.override(name);
        if (overridden != null) {
            settings.logs.remove(overridden);
            if (overridden.type().equalsIgnoreCase(type)) {
                merged.putAll(overridden.settings());
                logSettings.keySet().forEach(given -> merged.keySet().removeIf(old -> Names.areAlike(old, given)));
            }
        }
        merged.putAll(logSettings);
        settings.logs.add(new LogDefinition(name, type, Map.copyOf(merged), null));
        return this;
    }

    /** Overrides individual settings of a log that a template has defined. */
    public EtlTrailBuilder log(String name, Map<String, String> logSettings) {
        LogDefinition defined = origins.log(name);
        if (defined == null) {
            throw new EtlTrailException("The log '" + name + "' needs a type, as in etltrail.logs." + name
                    + ".type, since no template defines it.");
        }
        return log(name, defined.type(), logSettings);
    }

    /** Adds a named log with a provider of your own, which is closed with the trail. */
    public EtlTrailBuilder log(String name, LogProvider provider) {
        settings.logs.add(new LogDefinition(name, "", Map.of(), provider));
        return this;
    }

    /**
     * How often a process with open runs tells the store that it is alive. After six missed heartbeats, its runs show
     * as UNRESPONSIVE.
     */
    public EtlTrailBuilder heartbeat(Duration interval) {
        if (interval.toMillis() < 200 || interval.toHours() > 0) {
            throw new EtlTrailException(
                    "The heartbeat must be at least 200 ms and under an hour, not " + interval + ".");
        }
        settings.heartbeat = interval;
        return this;
    }

    /**
     * Stores the lines that a step's threads log to Logback or Log4j 2, at this level or above, as events of that step.
     * It needs {@code logging-providers}.
     */
    public EtlTrailBuilder capture(CaptureLevel level) {
        settings.capture = level;
        return this;
    }

    /** With false, no step's SQL is watched, and {@link EtlTrail#observe} returns the data source as it is. */
    public EtlTrailBuilder observeSql(boolean observe) {
        settings.observeSql = observe;
        return this;
    }

    /**
     * With true, an execution whose process and workers are proven dead is marked as failed in Spring Batch's
     * repository, so that it can be restarted. Nothing is launched.
     */
    public EtlTrailBuilder batchRecover(boolean recover) {
        settings.batchRecover = recover;
        return this;
    }

    /**
     * With true, a job fails as soon as something cannot be logged, as on a full disk. By default the job goes on, and
     * the lost entries are counted.
     */
    public EtlTrailBuilder strict(boolean strict) {
        settings.strict = strict;
        return this;
    }

    /**
     * The most disk space that the journal may use. The default is 4 GB, or a quarter of the free space if that is
     * less.
     */
    public EtlTrailBuilder quota(long bytes) {
        if (bytes < SMALLEST_QUOTA) {
            throw new EtlTrailException(
                    "The quota must be at least 1 MB, not " + bytes + " bytes. In a setting, give a unit: 500MB.");
        }
        settings.quotaBytes = bytes;
        return this;
    }

    /** How often the job is expected to run. */
    public EtlTrailBuilder expectedInterval(String job, Duration interval) {
        if (interval.isNegative() || interval.isZero()) {
            throw new EtlTrailException("The expected interval of the job '" + job + "' must be more than zero.");
        }
        settings.expectedIntervals.put(job, interval);
        return this;
    }

    /** As {@link #due(String, String, ZoneId)}, in the JVM's zone. */
    public EtlTrailBuilder due(String job, String cron) {
        return due(job, cron, null);
    }

    /**
     * Sets the job's deadlines: it must have a new successful run by each time that the cron expression matches. The
     * store remembers the deadlines after this process has ended.
     *
     * @param cron in Spring's form, such as {@code 0 0 6 * * MON-FRI}; {@code "-"} removes the job's deadlines
     * @param zone the time zone of the cron expression, or null for the JVM's
     */
    public EtlTrailBuilder due(String job, String cron, @Nullable ZoneId zone) {
        settings.deadlines.put(job, new TrailSettings.Due(cron.strip().replaceAll("\\s+", " "), zone));
        return this;
    }

    /** Sets who is notified of failed, dead, late and stuck jobs, and of their recovery. By default nobody is. */
    public EtlTrailBuilder notices(Consumer<NoticeSettings> notices) {
        notices.accept(settings.notices);
        return this;
    }

    /** Purges the store in the background, at the start and then every hour. By default nothing is purged. */
    public EtlTrailBuilder retention(Retention retention) {
        settings.retention = retention;
        return this;
    }

    /** The clock for the times of runs, steps, events and records. Durations do not depend on it. */
    public EtlTrailBuilder clock(Clock clock) {
        settings.clock = clock;
        return this;
    }

    /**
     * Opens the log. A problem in the environment, such as a database that is down, is reported and does not throw.
     *
     * @throws EtlTrailException for a mistake in the settings
     */
    public EtlTrail open() {
        origins.checkChosenLogs(settings);
        return new EtlTrail(TrailSetup.start(settings));
    }
}
