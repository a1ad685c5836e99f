package io.etltrail.boot;

import io.etltrail.EtlTrailBuilder;
import io.etltrail.EtlTrailException;
import io.etltrail.Operation;
import io.etltrail.RecordSettings;
import io.etltrail.Retention;
import io.etltrail.SchemaMode;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.lang.Contract;

/**
 * The settings under {@code etltrail}. An unknown one stops the start.
 *
 * @param enabled Whether to log at all.
 * @param home Folder for the journal and the embedded store. Defaults to .etltrail in the working folder.
 * @param heartbeat How often a process with open runs tells the store that it is alive. Defaults to 5s.
 * @param keepRowData Whether to keep the raw line of a parse error and the row in a driver's error.
 * @param jobs Settings for single jobs, by name.
 * @param steps Settings for the step of that name in every job.
 * @param logs Further logs by name, each with a type and its settings.
 */
@ConfigurationProperties(prefix = "etltrail", ignoreUnknownFields = false)
record EtlTrailProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String home,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration heartbeat,
        @Nullable Boolean keepRowData,
        @DefaultValue Jdbc jdbc,
        @DefaultValue Records records,
        @DefaultValue Ages retention,
        @DefaultValue Map<String, Job> jobs,
        @DefaultValue Map<String, Step> steps,
        @DefaultValue Map<String, Map<String, String>> logs) {

    /**
     * The store's database.
     *
     * @param url JDBC URL of the store. Defaults to the embedded store in the home.
     * @param username User of the store's own connections.
     * @param password Password of that user.
     * @param schema Schema for the tables. Defaults to the connection's.
     * @param schemaMode Whether to make and migrate the tables, or only to check them.
     */
    record Jdbc(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password,
            @Nullable String schema,
            @DefaultValue("create") SchemaMode schemaMode) {}

    /**
     * How records are logged.
     *
     * @param key Property of the items that is their business key.
     * @param attributes Properties of the items to keep with each outcome.
     * @param operation What every write does, where that cannot be worked out.
     * @param failuresOnly Whether written and filtered records are only counted.
     */
    record Records(
            @Nullable String key,
            @Nullable List<String> attributes,
            @Nullable Operation operation,
            @Nullable Boolean failuresOnly) {

        void applyTo(RecordSettings settings) {
            if (isSet(key)) {
                settings.key(key);
            }
            if (attributes != null) {
                settings.attributes(
                        attributes.stream().filter(EtlTrailProperties::isSet).toArray(String[]::new));
            }
            if (operation != null) {
                settings.operation(operation);
            }
            if (failuresOnly != null) {
                settings.failuresOnly(failuresOnly);
            }
        }
    }

    /**
     * The ages at which things are purged. A bare number is days.
     *
     * @param records Age for written and filtered records.
     * @param rejects Age for rejected, rolled-back, lost and in-doubt records.
     * @param runs Age for runs with all that they hold.
     */
    record Ages(
            @DurationUnit(ChronoUnit.DAYS) @Nullable Duration records,
            @DurationUnit(ChronoUnit.DAYS) @Nullable Duration rejects,
            @DurationUnit(ChronoUnit.DAYS) @Nullable Duration runs) {}

    record Job(@DefaultValue Records records, @DefaultValue Map<String, Step> steps) {}

    record Step(@DefaultValue Records records) {

        void applyTo(EtlTrailBuilder builder, @Nullable String job, String step) {
            builder.records(job, step, records::applyTo);
        }
    }

    void applyTo(EtlTrailBuilder builder) {
        builder.enabled(enabled)
                .schemaMode(jdbc.schemaMode())
                .records(records::applyTo)
                .retention(new Retention(retention.records(), retention.rejects(), retention.runs()));
        if (isSet(home)) {
            builder.home(Path.of(home.strip()));
        }
        if (isSet(jdbc.url())) {
            builder.jdbc(
                    jdbc.url(), jdbc.username() == null ? null : jdbc.username().strip(), jdbc.password());
        }
        if (isSet(jdbc.schema())) {
            builder.schema(jdbc.schema());
        }
        if (heartbeat != null) {
            builder.heartbeat(heartbeat);
        }
        if (keepRowData != null) {
            builder.keepRowData(keepRowData);
        }
        steps.forEach((name, step) -> step.applyTo(builder, null, name));
        jobs.forEach((jobName, job) -> {
            builder.records(jobName, null, job.records()::applyTo);
            job.steps().forEach((name, step) -> step.applyTo(builder, jobName, name));
        });
        logs.forEach((name, settings) -> {
            Map<String, String> rest = new HashMap<>(settings);
            String type = rest.remove("type");
            if (type == null) {
                throw new EtlTrailException("The log '" + name + "' needs etltrail.logs." + name + ".type.");
            }
            builder.log(name, type.strip(), rest);
        });
    }

    /** A placeholder with an empty default, such as ${LOG_URL:}, leaves a setting out. */
    @Contract("null -> false")
    private static boolean isSet(@Nullable String value) {
        return value != null && !value.isBlank();
    }
}
