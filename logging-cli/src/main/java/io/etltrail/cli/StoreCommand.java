package io.etltrail.cli;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.setup.HomeAdmin;
import io.etltrail.internal.setup.TrailSettings;
import io.etltrail.jdbc.internal.manage.StoreAdmin;
import io.etltrail.query.LogReader;
import io.etltrail.query.internal.format.Display;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What every command has: where the store is, and where to print. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields of every command.
abstract class StoreCommand implements Callable<Integer> {

    static final String RUN_FORMS = "A run id, the start of one, a master id, 'last', or a job for its last run.";

    @Spec
    CommandSpec spec;

    @Option(
            names = "--home",
            paramLabel = "DIR",
            order = 90,
            description = "The job's home. Default: ETLTRAIL_HOME, else .etltrail.")
    @Nullable
    Path home;

    @Option(
            names = "--url",
            paramLabel = "URL",
            order = 91,
            description =
                    "The store's JDBC URL. Default: ETLTRAIL_JDBC_URL, else the embedded store. Credentials come from"
                            + " ETLTRAIL_JDBC_USERNAME and ETLTRAIL_JDBC_PASSWORD.",
            defaultValue = "${env:ETLTRAIL_JDBC_URL}")
    @Nullable
    String url;

    @Option(
            names = "--schema",
            paramLabel = "NAME",
            order = 92,
            description = "The schema of the store's tables.",
            defaultValue = "${env:ETLTRAIL_JDBC_SCHEMA}")
    @Nullable
    String schema;

    private boolean homeIsChecked;

    TrailSettings settings() {
        TrailSettings settings = new TrailSettings();
        settings.home = home == null ? settings.home : HomeAdmin.meantBy(home);
        settings.url = url == null || url.isBlank() ? null : url.strip();
        settings.schema = schema == null || schema.isBlank() ? null : schema.strip();
        settings.username = System.getenv("ETLTRAIL_JDBC_USERNAME");
        settings.password = System.getenv("ETLTRAIL_JDBC_PASSWORD");
        return settings;
    }

    HomeAdmin homeAdmin() {
        return new HomeAdmin(settings().store());
    }

    /**
     * Returns the store, and throws if the home shows that it would give stale answers. If it may merely be incomplete,
     * a warning is printed once.
     */
    StoreAdmin storeAdmin() {
        StoreAdmin store = uncheckedStoreAdmin();
        if (!homeIsChecked) {
            homeAdmin().checkStoreIsCurrent().forEach(this::note);
            homeIsChecked = true;
        }
        return store;
    }

    StoreAdmin uncheckedStoreAdmin() {
        try {
            return new StoreAdmin(settings().store());
        } catch (EtlTrailException e) {
            throw mistake(String.valueOf(e.getMessage()));
        }
    }

    /** Opens the store to read, after the checks of {@link #storeAdmin}. */
    LogReader reader() {
        storeAdmin();
        return LogReader.builder().store(settings().store()).open();
    }

    /** Runs the work with an open reader, and returns the exit code for success. */
    int reading(Consumer<LogReader> work) {
        try (LogReader log = reader()) {
            work.accept(log);
            return ExitCode.OK;
        }
    }

    PrintWriter out() {
        return spec.commandLine().getOut();
    }

    /** Prints a message to standard error, which keeps it out of the results. */
    void note(String message) {
        out().flush();
        spec.commandLine().getErr().println(Display.safe(message));
        spec.commandLine().getErr().flush();
    }

    ParameterException mistake(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
