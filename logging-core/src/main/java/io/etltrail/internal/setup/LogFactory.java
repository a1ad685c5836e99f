package io.etltrail.internal.setup;

import io.etltrail.EtlTrailException;
import io.etltrail.SchemaMode;
import io.etltrail.internal.Names;
import io.etltrail.internal.delivery.NamedLog;
import io.etltrail.internal.journal.Manifest;
import io.etltrail.internal.policy.Secrets;
import io.etltrail.internal.store.Store;
import io.etltrail.internal.store.StoreFactory;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import io.etltrail.spi.StoreSettings;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Makes logs from settings, and makes them again from what a journal remembers. */
public final class LogFactory {

    public static final String STORE = "store";

    public static final String APPLICATION = "application";

    private static final Set<String> TYPES_OF_PROVIDERS =
            Set.of("text", "xml", "jsonl", "eventlog", "syslog", "slf4j", "trace", "openlineage", "kafka");

    private LogFactory() {}

    public static Store store(StoreSettings settings) {
        return ServiceLoader.load(StoreFactory.class, LogFactory.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new EtlTrailException(
                        "There is no store on the class path. Add the dependency io.etltrail:logging-jdbc."))
                .create(settings);
    }

    static NamedLog ofStore(Store store, StoreSettings settings, String application, boolean failuresOnly) {
        Map<String, String> remembered = new TreeMap<>();
        if (failuresOnly) {
            remembered.put(Manifest.FAILURES_ONLY, "true");
        }
        remembered.put(APPLICATION, application);
        remembered.put("schema-mode", settings.schemaMode().name());
        if (settings.url() != null) {
            remembered.put("url", Secrets.strip(settings.url()));
        }
        if (settings.schema() != null) {
            remembered.put("schema", settings.schema());
        }
        return new NamedLog(STORE, STORE, remembered, store);
    }

    static NamedLog of(LogDefinition log, String application, StoreSettings store) {
        LogProvider provider = log.provider();
        if (provider == null) {
            provider = create(log.type(), new LogSettings(log.name(), log.settings(), application, store));
        }
        Map<String, String> remembered = new TreeMap<>(log.settings());
        remembered.keySet().removeIf(Secrets::isSecretName);
        remembered.replaceAll((name, value) -> name.equals("url") ? Secrets.strip(value) : Secrets.NONE.mask(value));
        return new NamedLog(log.name(), log.type(), remembered, provider);
    }

    /** The store of a journal, with the home and the credentials that are given now. */
    public static StoreSettings storeOf(Manifest manifest, StoreSettings given) {
        Map<String, String> was = manifest.logs().get(0).settings();
        return new StoreSettings(
                given.home(),
                was.get("url"),
                given.username(),
                given.password(),
                was.get("schema"),
                SchemaMode.valueOf(was.getOrDefault("schema-mode", SchemaMode.CREATE.name())));
    }

    public static LogProvider again(Manifest manifest, Manifest.Log log, StoreSettings store) {
        if (log.type().isEmpty()) {
            throw new EtlTrailException("Its provider belongs to the application, whose next start delivers it.");
        }
        Map<String, String> settings = new TreeMap<>(log.settings());
        settings.put(APPLICATION, manifest.logs().get(0).settings().getOrDefault(APPLICATION, ""));
        return again(log.name(), log.type(), settings, store);
    }

    /** The settings include the application's name. */
    public static LogProvider again(String name, String type, Map<String, String> settings, StoreSettings store) {
        Map<String, String> own = new TreeMap<>(settings);
        String application = Objects.requireNonNullElse(own.remove(APPLICATION), "");
        return type.equals(STORE) ? store(store) : create(type, new LogSettings(name, own, application, store));
    }

    /** The type of that name on the class path. */
    public static LogType type(String log, String typeName) {
        Map<String, LogType> types = new TreeMap<>();
        ServiceLoader.load(LogType.class).forEach(type -> types.put(type.name(), type));
        LogType type = types.get(typeName.toLowerCase(Locale.ROOT));
        if (type == null) {
            throw new EtlTrailException("The log '" + log + "' has the unknown type '" + typeName + "'. "
                    + adviceOnType(typeName.toLowerCase(Locale.ROOT), types.keySet()));
        }
        return type;
    }

    private static String adviceOnType(String given, Set<String> present) {
        String module = "It needs the dependency io.etltrail:logging-providers.";
        if (given.equals("csv")) {
            return "The type 'text' writes CSV." + (present.contains("text") ? "" : " " + module);
        }
        return TYPES_OF_PROVIDERS.contains(given) ? module : Names.hint(given, present);
    }

    /** The type's own spelling of a setting. */
    public static String setting(String log, LogType type, String given) {
        Set<String> known = new TreeSet<>(type.settings());
        known.add("description");
        return known.stream()
                .filter(setting -> Names.areAlike(setting, given))
                .findFirst()
                .orElseThrow(() -> new EtlTrailException(
                        "The log '" + log + "' has no setting '" + given + "'. " + Names.hint(given, known)));
    }

    private static LogProvider create(String typeName, LogSettings settings) {
        LogType type = type(settings.name(), typeName);
        Map<String, String> values = new TreeMap<>();
        settings.values().forEach((given, value) -> values.put(setting(settings.name(), type, given), value));
        return type.create(new LogSettings(settings.name(), values, settings.application(), settings.store()));
    }
}
