package io.etltrail.boot;

import io.etltrail.CaptureLevel;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.EtlTrailException;
import io.etltrail.Retention;
import io.etltrail.SchemaMode;
import io.etltrail.Template;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.lang.Contract;
import org.springframework.util.ResourceUtils;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code etltrail}. An unknown one stops the start.
 *
 * @param enabled Whether to log at all.
 * @param home Folder for the journal and the embedded store. Defaults to .etltrail in the working folder.
 * @param template XML template to start from, as a file or a classpath: location. Properties override it.
 * @param strict Whether a job fails rather than go on unlogged, as on a full disk.
 * @param quota Maximum disk space for the journal. Defaults to the lesser of 4GB and a quarter of the free space.
 * @param heartbeat How often a process with open runs tells the store that it is alive. Defaults to 5s.
 * @param keepRowData Whether to keep the raw line of a parse error and the row in a driver's error.
 * @param storeFailuresOnly Whether the store only counts written and filtered records, while the other logs get them.
 * @param observeSql Whether to watch the SQL that steps run through any DataSource bean.
 * @param capture Level from which the application's own log lines are kept as events of their step. Defaults to off.
 * @param notices Where to send notices of failed, dead, late and stuck jobs.
 * @param jobs Settings for single jobs, by name.
 * @param steps Settings for the step of that name in every job.
 * @param logs Further logs by name, each with a type and its settings.
 */
@ConfigurationProperties(prefix = "etltrail", ignoreUnknownFields = false)
record EtlTrailProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String home,
        @Nullable String template,
        @Nullable Boolean strict,
        @Nullable DataSize quota,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration heartbeat,
        @Nullable Boolean keepRowData,
        @DefaultValue("false") boolean storeFailuresOnly,
        @DefaultValue("true") boolean observeSql,
        @Nullable CaptureLevel capture,
        @NestedConfigurationProperty @DefaultValue ConsoleProperties console,
        @DefaultValue Jdbc jdbc,
        @DefaultValue Batch batch,
        @NestedConfigurationProperty @DefaultValue EventProperties events,
        @NestedConfigurationProperty @DefaultValue RecordProperties records,
        @NestedConfigurationProperty @DefaultValue ExpectProperties expect,
        @DefaultValue Ages retention,

        @NestedConfigurationProperty @Name("notify") @DefaultValue
        NotifyProperties notices,

        @DefaultValue Map<String, Job> jobs,
        @DefaultValue Map<String, Step> steps,
        @DefaultValue Map<String, Map<String, String>> logs) {

    /**
     * What EtlTrail does to Spring Batch's repository.
     *
     * @param recover Whether to mark an execution as failed once its process and its workers are proven dead, so that it
     *     can be restarted.
     */
    record Batch(@DefaultValue("false") boolean recover) {}

    /**
     * The store's database.
     *
     * @param url JDBC URL of the store. Defaults to the embedded store in the home.
     * @param username User of the store's own connections.
     * @param password Password of that user.
     * @param dataSource Name of a DataSource bean that only the store uses, in place of the URL and the login.
     * @param schema Schema for the tables. Defaults to the connection's.
     * @param schemaMode Whether to make and migrate the tables, or only to check them.
     */
    record Jdbc(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password,
            @Nullable String dataSource,
            @Nullable String schema,
            @Nullable SchemaMode schemaMode) {

        void applyTo(EtlTrailBuilder builder, boolean hasTemplate) {
            if (isSet(url) && isSet(dataSource)) {
                throw new EtlTrailException("Set etltrail.jdbc.url or etltrail.jdbc.data-source, not both.");
            }
            if (isSet(url)) {
                builder.jdbc(url);
            }
            if (isSet(url) || hasTemplate) {
                if (isSet(username)) {
                    builder.username(username.strip());
                }
                if (password != null && !password.isEmpty()) {
                    builder.password(password);
                }
            }
            if (isSet(schema)) {
                builder.schema(schema);
            }
            if (schemaMode != null) {
                builder.schemaMode(schemaMode);
            }
        }
    }

    /**
     * How long the log is kept. A bare number is days.
     *
     * @param records How long to keep written and filtered records.
     * @param rejects How long to keep rejected, rolled-back, lost and in-doubt records.
     * @param runs How long to keep runs, with their steps, events and records.
     */
    record Ages(
            @DurationUnit(ChronoUnit.DAYS) @Nullable Duration records,
            @DurationUnit(ChronoUnit.DAYS) @Nullable Duration rejects,
            @DurationUnit(ChronoUnit.DAYS) @Nullable Duration runs) {}

    /**
     * The settings of one job.
     *
     * @param expectedInterval How often the job is expected to run. A bare number is minutes.
     * @param due Cron expression, such as "0 0 6 * * MON-FRI", for the deadlines by which the job must have succeeded
     *     again. "-" removes the deadline.
     * @param dueZone Time zone of that expression. Defaults to the JVM's.
     * @param steps Settings for the job's flows and steps, by name.
     */
    record Job(
            @DurationUnit(ChronoUnit.MINUTES) @Nullable Duration expectedInterval,
            @Nullable String due,
            @Nullable ZoneId dueZone,
            @Name("notify") @DefaultValue NotifyProperties.OfJob notices,
            @DefaultValue EventProperties events,
            @DefaultValue RecordProperties records,
            @DefaultValue ExpectProperties expect,
            @DefaultValue Map<String, Step> steps) {

        void applyTo(EtlTrailBuilder builder, String job) {
            if (expectedInterval != null) {
                builder.expectedInterval(job, expectedInterval);
            }
            builder.events(job, null, events::applyTo)
                    .records(job, null, records::applyTo)
                    .expect(job, null, expect::applyTo);
            builder.notices(settings -> notices.applyTo(settings, job));
            if (isSet(due)) {
                builder.due(job, due, dueZone);
            } else if (due == null && dueZone != null) {
                throw new EtlTrailException("The job '" + job + "' has a due-zone, and no due.");
            }
            steps.forEach((name, step) -> step.applyTo(builder, job, name));
        }
    }

    record Step(
            @DefaultValue EventProperties events,
            @DefaultValue RecordProperties records,
            @DefaultValue ExpectProperties expect) {

        void applyTo(EtlTrailBuilder builder, @Nullable String job, String step) {
            builder.events(job, step, events::applyTo)
                    .records(job, step, records::applyTo)
                    .expect(job, step, expect::applyTo);
        }
    }

    /** Calls the builder only for properties that are set, so that the template's other settings remain. */
    void applyTo(EtlTrailBuilder builder, Environment environment, ResourceLoader resources) {
        if (isSet(template)) {
            load(template.strip(), resources)
                    .withVariables(environment::getProperty)
                    .applyTo(builder);
        }
        builder.enabled(enabled)
                .observeSql(observeSql)
                .storeFailuresOnly(storeFailuresOnly)
                .batchRecover(batch.recover())
                .events(events::applyTo)
                .records(records::applyTo)
                .expect(expect::applyTo)
                .notices(notices::applyTo)
                .retention(new Retention(retention.records(), retention.rejects(), retention.runs()));
        jdbc.applyTo(builder, isSet(template));
        if (isSet(home)) {
            builder.home(Path.of(home.strip()));
        }
        if (strict != null) {
            builder.strict(strict);
        }
        if (quota != null) {
            builder.quota(quota.toBytes());
        }
        if (heartbeat != null) {
            builder.heartbeat(heartbeat);
        }
        if (capture != null) {
            builder.capture(capture);
        }
        if (keepRowData != null) {
            builder.keepRowData(keepRowData);
        }
        steps.forEach((name, step) -> step.applyTo(builder, null, name));
        jobs.forEach((name, job) -> job.applyTo(builder, name));
        logs.forEach((name, settings) -> {
            Map<String, String> rest = new HashMap<>(settings);
            String type = rest.remove("type");
            if (type == null) {
                builder.log(name, rest);
            } else {
                builder.log(name, type.strip(), rest);
            }
        });
    }

    /** A location with no prefix is a file, which the loader would look for on the class path. */
    private static Template load(String location, ResourceLoader resources) {
        if (!location.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX)
                && !location.startsWith(ResourceUtils.FILE_URL_PREFIX)) {
            return Template.load(Path.of(location));
        }
        try (InputStream stream = resources.getResource(location).getInputStream()) {
            return Template.load(stream, location);
        } catch (IOException e) {
            throw new EtlTrailException("The template " + location + " could not be read: " + e.getMessage(), e);
        }
    }

    static String[] names(List<String> listed) {
        return listed.stream()
                .filter(EtlTrailProperties::isSet)
                .map(String::strip)
                .toArray(String[]::new);
    }

    /** A placeholder with an empty default, such as ${LOG_URL:}, leaves a setting out. */
    @Contract("null -> false")
    static boolean isSet(@Nullable String value) {
        return value != null && !value.isBlank();
    }
}
