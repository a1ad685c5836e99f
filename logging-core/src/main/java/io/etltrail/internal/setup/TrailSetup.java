package io.etltrail.internal.setup;

import io.etltrail.CaptureLevel;
import io.etltrail.EtlTrailException;
import io.etltrail.Retention;
import io.etltrail.internal.Names;
import io.etltrail.internal.StoreNotes;
import io.etltrail.internal.capture.LoggingHook;
import io.etltrail.internal.delivery.DeliveryPipeline;
import io.etltrail.internal.delivery.FrameSink;
import io.etltrail.internal.delivery.NamedLog;
import io.etltrail.internal.notice.Notifier;
import io.etltrail.internal.policy.ApplicationCode;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.policy.Secrets;
import io.etltrail.internal.scope.Observers;
import io.etltrail.internal.scope.TrailRuntime;
import io.etltrail.internal.store.Store;
import io.etltrail.spi.Observer;
import io.etltrail.spi.StoreSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;

/** Checks all settings, and only then starts anything. */
public final class TrailSetup {

    private TrailSetup() {}

    public static TrailRuntime start(TrailSettings settings) {
        StoreSettings storeSettings = settings.store();
        Store store = LogFactory.store(storeSettings);
        store.declare(settings.application, settings.schedules(), settings.clock.instant());
        Notifier.Factory notifiers = settings.enabled && !settings.notices.isEmpty()
                ? service(Notifier.Factory.class, "Notices need io.etltrail:logging-query")
                : null;
        LoggingHook.Factory hooks = settings.enabled && settings.capture != CaptureLevel.OFF
                ? service(LoggingHook.Factory.class, "The setting 'capture' needs io.etltrail:logging-providers")
                : null;
        Redactor redactor = redactor(settings);
        List<NamedLog> logs = settings.enabled ? logs(settings, store) : List.of();
        StoreNotes notes = new StoreNotes(storeSettings.home());
        FrameSink sink = settings.enabled
                ? DeliveryPipeline.open(
                        notes,
                        store,
                        logs,
                        new DeliveryPipeline.Options(
                                redactor, settings.heartbeat, settings.quotaBytes, settings.strict))
                : FrameSink.NOWHERE;
        if (settings.enabled) {
            notes.noteStart(store.destination());
            logs.stream()
                    .skip(1)
                    .forEach(log -> notes.noteLog(log.name(), log.entry().destination()));
        }
        boolean placeIsChosen = settings.home != null || settings.url != null;
        TrailRuntime runtime = new TrailRuntime(
                sink,
                store,
                new TrailRuntime.Options(
                        settings.policy,
                        redactor,
                        observers(settings, logs, redactor),
                        settings.schedules(),
                        settings.clock,
                        storeSettings,
                        notes,
                        placeIsChosen,
                        settings.strict,
                        settings.batchRecover,
                        logs.stream().anyMatch(log -> log.provider().takesTableLocations()),
                        settings.enabled && settings.observeSql));
        if (settings.enabled && !settings.retention.equals(Retention.FOREVER)) {
            HourlyPurge.start(runtime, settings.retention);
        }
        if (hooks != null) {
            runtime.startCapture(hooks, settings.capture);
        }
        if (notifiers != null) {
            runtime.startNotifier(
                    notifiers,
                    new Notifier.Context(
                            settings.notices, storeSettings, settings.application, settings.clock, redactor));
        }
        return runtime;
    }

    private static <T> T service(Class<T> type, String need) {
        return ServiceLoader.load(type, TrailSetup.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new EtlTrailException(need + " on the class path."));
    }

    /** Knows the secrets of the store's settings, the environment and the system properties. */
    public static Redactor redactor(StoreSettings store) {
        TrailSettings settings = new TrailSettings();
        settings.url = store.url();
        settings.password = store.password();
        return redactor(settings);
    }

    /** Knows the secrets of the settings, the environment and the system properties. */
    public static Redactor redactor(TrailSettings settings) {
        ApplicationCode.learnFromCallers();
        Map<String, String> properties = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            properties.put(name, System.getProperty(name, ""));
        }
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeAll(List.of("PWD", "OLDPWD")); // The shell's working folder, not a password.
        Secrets secrets = Secrets.NONE
                .learn(environment)
                .learn(properties)
                .learn(settings.secrets)
                .learn(Map.of(
                        "password", Objects.requireNonNullElse(settings.password, ""),
                        "url", Objects.requireNonNullElse(settings.url, "")));
        for (LogDefinition log : settings.logs) {
            secrets = secrets.learn(log.settings());
        }
        return new Redactor(settings.notices.maskedIn(secrets), settings.keepRowData);
    }

    private static List<NamedLog> logs(TrailSettings settings, Store store) {
        List<NamedLog> logs = new ArrayList<>(
                List.of(LogFactory.ofStore(store, settings.store(), settings.application, settings.storeFailuresOnly)));
        for (LogDefinition definition : settings.logs) {
            NamedLog log = LogFactory.of(definition, settings.application, settings.store());
            for (NamedLog earlier : logs) {
                if (earlier.name().equalsIgnoreCase(log.name())
                        || earlier.entry().destination().equals(log.entry().destination())) {
                    throw new EtlTrailException(
                            "Each log needs a name and a destination of its own: " + earlier + ", " + log + ".");
                }
            }
            logs.add(log);
        }
        List<String> names = logs.stream().map(NamedLog::name).toList();
        for (String chosen : settings.policy.chosenLogs()) {
            if (!names.contains(chosen)) {
                throw new EtlTrailException(
                        "There is no log '" + chosen + "' to send events to. " + Names.hint(chosen, names));
            }
        }
        return logs;
    }

    private static Observers observers(TrailSettings settings, List<NamedLog> logs, Redactor redactor) {
        List<Observers.Named> all = new ArrayList<>();
        if (settings.enabled) {
            settings.observers.forEach(observer -> all.add(new Observers.Named(null, observer, redactor)));
        }
        for (NamedLog log : logs) {
            if (log.provider() instanceof Observer observer) {
                all.add(new Observers.Named(log.name(), observer, redactor));
            }
        }
        return new Observers(all);
    }
}
