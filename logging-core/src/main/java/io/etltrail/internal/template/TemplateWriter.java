package io.etltrail.internal.template;

import io.etltrail.SchemaMode;
import io.etltrail.internal.Names;
import io.etltrail.internal.policy.ScopeRules;
import io.etltrail.internal.policy.ScopeSelector;
import io.etltrail.internal.policy.Secrets;
import io.etltrail.internal.setup.LogDefinition;
import io.etltrail.internal.setup.LogFactory;
import io.etltrail.internal.setup.TrailSettings;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a builder's settings into a template's elements, in an order that does not depend on that of the calls. */
public final class TemplateWriter {

    private final TrailSettings settings;
    private final AppliedTemplates origins;
    private final TemplateNotes notes;
    private final XmlElement root = new XmlElement("template", "The builder's template", 0);

    public TemplateWriter(TrailSettings settings, AppliedTemplates origins, TemplateNotes notes) {
        this.settings = settings;
        this.origins = origins;
        this.notes = notes;
    }

    public XmlElement template() {
        root.set("strict", settings.strict ? true : null);
        root.set("quota", settings.quotaBytes == null ? null : TemplateValues.size(settings.quotaBytes));
        store();
        settings.logs.forEach(this::log);
        containers();
        noteUnsavedSettings();
        return root;
    }

    private void store() {
        XmlElement store = root.derive("store")
                .set("url", saved(LogFactory.STORE, "url", settings.dataSource == null ? settings.url : null))
                .set("username", saved(LogFactory.STORE, "username", settings.username))
                .set("password", saved(LogFactory.STORE, "password", settings.password))
                .set("schema", saved(LogFactory.STORE, "schema", settings.schema))
                .set(
                        "schema-mode",
                        settings.schemaMode == SchemaMode.CREATE ? null : TemplateValues.spelt(settings.schemaMode));
        if (!store.attributes.isEmpty()) {
            root.add(store);
        }
    }

    private void log(LogDefinition log) {
        if (log.provider() != null) {
            notes.add("The log '" + log.name()
                    + "' is a provider of the application's, and is not saved. Add it in code.");
            return;
        }
        XmlElement element =
                root.add("log").set("name", log.name()).set("type", log.type().toLowerCase(Locale.ROOT));
        new TreeMap<>(log.settings()).forEach((setting, value) -> {
            if (setting.equals("description")) {
                element.set(setting, saved(log.name(), setting, value));
            } else {
                element.add("setting").set("name", setting).set("value", saved(log.name(), setting, value));
            }
        });
    }

    private void containers() {
        Comparator<String> wideFirst = Comparator.nullsFirst(Comparator.naturalOrder());
        Map<ScopeSelector, ScopeRules> levels = new TreeMap<>(
                Comparator.comparing(ScopeSelector::job, wideFirst).thenComparing(ScopeSelector::step, wideFirst));
        levels.putAll(settings.policy.levels());
        Map<String, XmlElement> jobs = new TreeMap<>();
        Function<String, XmlElement> job =
                name -> jobs.computeIfAbsent(name, unused -> root.derive("job").set("name", name));
        settings.expectedIntervals.forEach((name, interval) -> job.apply(name).set("expected-interval", interval));
        settings.deadlines.forEach(
                (name, due) -> job.apply(name).set("due", due.cron()).set("due-zone", due.zone()));
        levels.forEach((selector, rules) -> {
            List<XmlElement> said = new RuleWriter(root, selector, notes).elements(rules);
            if (!said.isEmpty()) {
                XmlElement outer = selector.job() == null ? root : job.apply(selector.job());
                XmlElement container =
                        selector.step() == null ? outer : outer.add("step").set("name", selector.step());
                container.children.addAll(said);
            }
        });
        root.children.addAll(jobs.values());
    }

    /** The text for a setting: a reference in place of a credential, or of a value that holds one. */
    private @Nullable String saved(String log, String setting, @Nullable String value) {
        if (value == null) {
            return null;
        }
        String text = origins.textOf(log, setting, value);
        String literal = EnvironmentReferences.without(text);
        boolean credential = Secrets.isSecretName(setting) || Names.areAlike(setting, "username");
        if (credential ? literal.isEmpty() : Secrets.NONE.mask(literal).equals(literal)) {
            return text;
        }
        String variable = variable(log, setting);
        notes.add("The " + setting + " of the log '" + log + "' " + (credential ? "is" : "holds")
                + " a credential, which a saved template only refers to. Set the environment variable " + variable
                + ".");
        return EnvironmentReferences.of(variable);
    }

    /**
     * The environment variable for a setting. The store's variables are those that the command line reads. The others
     * must not start with ETLTRAIL_, which Spring would bind.
     */
    static String variable(String log, String setting) {
        String name = log.equals(LogFactory.STORE) ? "ETLTRAIL_JDBC_" + setting : "ETL_LOG_" + log + "_" + setting;
        return name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
    }

    private void noteUnsavedSettings() {
        TrailSettings defaults = new TrailSettings();
        Map<String, Function<TrailSettings, @Nullable Object>> others = new LinkedHashMap<>();
        others.put("enabled", of -> of.enabled);
        others.put("application", of -> of.application);
        others.put("home", of -> of.home);
        others.put("heartbeat", of -> of.heartbeat);
        others.put("retention", of -> of.retention);
        others.put("keepRowData", of -> of.keepRowData);
        others.put("capture", of -> of.capture);
        others.put("storeFailuresOnly", of -> of.storeFailuresOnly);
        others.put("secretsIn", of -> of.secrets);
        others.put("observer", of -> of.observers);
        others.put("clock", of -> of.clock);
        others.put("dataSource", of -> of.dataSource != null);
        others.put("observeSql", of -> of.observeSql);
        others.put("batchRecover", of -> of.batchRecover);
        others.put("notices", of -> of.notices.isEmpty());
        others.values().removeIf(value -> Objects.equals(value.apply(settings), value.apply(defaults)));
        if (!others.isEmpty()) {
            notes.add("A template has no place for these settings, which are not saved: "
                    + String.join(", ", others.keySet()) + ".");
        }
    }
}
