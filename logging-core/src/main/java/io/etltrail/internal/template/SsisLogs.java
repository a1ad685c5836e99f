package io.etltrail.internal.template;

import io.etltrail.internal.setup.Logs;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Converts the log providers of a package, with the destinations that their connection managers name. */
final class SsisLogs {

    private static final Map<String, String> TYPES = Map.of(
            "LogProviderSQLServer", "sysssislog",
            "LogProviderTextFile", "text",
            "LogProviderXMLFile", "xml",
            "LogProviderEventLog", "eventlog",
            "LogProviderSQLProfiler", "trace");

    private final Map<String, Element> connections = new HashMap<>();
    private final Map<String, String> namesById = new HashMap<>();
    private final Map<String, Integer> countsByType = new HashMap<>();
    private final Notes notes;

    SsisLogs(Element dtsx, Element root, Notes notes) {
        this.notes = notes;
        for (Element connection : Dts.members(dtsx, "ConnectionManager")) {
            connections.put(Dts.key(Dts.value(connection, "ObjectName")), connection);
            connections.put(Dts.key(Dts.value(connection, "DTSID")), connection);
        }
        connections.remove("");
        Dts.members(dtsx, "LogProvider").forEach(provider -> convert(provider, root));
    }

    /** The value for {@code logs}. */
    String chosenBy(Element options, String container) {
        Set<String> chosen = new TreeSet<>();
        for (Element selected : Dts.members(options, "SelectedLogProvider")) {
            String name = namesById.get(Dts.key(Dts.value(selected, "InstanceID")));
            if (name == null) {
                notes.add(selected.placed(
                        Element.quoted(container) + " chooses a provider that is missing or was left out."));
            } else {
                chosen.add(name);
            }
        }
        if (chosen.isEmpty()) {
            notes.add(options.placed(
                    Element.quoted(container) + " is enabled with no provider, so its events go to the store."));
            return Logs.STORE;
        }
        return String.join(", ", chosen);
    }

    private void convert(Element provider, Element root) {
        String kind = Dts.value(provider, "CreationName");
        String title = Dts.value(provider, "ObjectName");
        Optional<String> known = TYPES.keySet().stream()
                .sorted()
                .filter(kind::contains)
                .findFirst()
                .map(TYPES::get);
        if (known.isEmpty()) {
            notes.add(provider.placed("The provider " + Element.quoted(title) + " is of the unknown kind "
                    + Element.quoted(kind) + ", and is left out."));
            return;
        }
        String type = known.get();
        int count = countsByType.merge(type, 1, Integer::sum);
        String name = count == 1 ? type : type + "-" + count;
        namesById.put(Dts.key(Dts.value(provider, "DTSID")), name);
        Element log = root.add(provider.derive("log"))
                .set("name", name)
                .set("type", type)
                .set("description", title.isEmpty() ? null : References.escape(title));
        switch (type) {
            case "sysssislog" -> database(provider, log, name);
            case "text" -> setting(file(provider, log, name), "layout", "ssis");
            case "xml" -> file(provider, log, name);
            case "trace" ->
                notes.add(provider.placed("The Profiler file is not written. The log '" + name
                        + "' emits JDK Flight Recorder events instead."));
            default -> {}
        }
    }

    private void database(Element provider, Element log, String name) {
        setting(log, "url", destination(provider, name, "url", SqlServerUrl::of));
        String username = TemplateWriter.variable(name, "username");
        String password = TemplateWriter.variable(name, "password");
        setting(log, "username", References.of(username));
        setting(log, "password", References.of(password));
        notes.add(provider.placed("The login of the log '" + name
                + "' is not carried over. Set the environment variables " + username + " and " + password + "."));
    }

    private Element file(Element provider, Element log, String name) {
        String file = destination(provider, name, "file", Optional::of);
        if (file.contains("\\")) {
            notes.add(provider.placed(
                    "The file of the log '" + name + "' has a Windows path. Change it for another system."));
        }
        setting(log, "file", file);
        return log;
    }

    private String destination(
            Element provider, String name, String setting, Function<String, Optional<String>> convert) {
        String wanted = Dts.value(provider, "ConfigString");
        Optional<Element> connection = Optional.ofNullable(connections.get(Dts.key(wanted)));
        if (Stream.concat(Stream.of(provider), connection.stream())
                .anyMatch(part -> !part.all("PropertyExpression").isEmpty())) {
            notes.add(provider.placed(
                    "An expression sets the destination of the log '" + name + "'. It is not carried over."));
        }
        return connection
                .flatMap(manager -> manager.single("ObjectData"))
                .flatMap(data -> data.single("ConnectionManager"))
                .map(manager -> Dts.value(manager, "ConnectionString"))
                .filter(text -> !text.isEmpty())
                .flatMap(convert)
                .map(References::escape)
                .orElseGet(() -> {
                    String variable = TemplateWriter.variable(name, setting);
                    notes.add(provider.placed("The package does not say where the connection " + Element.quoted(wanted)
                            + " leads. Set the environment variable " + variable + "."));
                    return References.of(variable);
                });
    }

    private static void setting(Element log, String name, String value) {
        log.add("setting").set("name", name).set("value", value);
    }
}
