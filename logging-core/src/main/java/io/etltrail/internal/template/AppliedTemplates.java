package io.etltrail.internal.template;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.Names;
import io.etltrail.internal.setup.LogDefinition;
import io.etltrail.internal.setup.LogFactory;
import io.etltrail.internal.setup.TrailSettings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a builder remembers of the templates that were applied to it. */
public final class AppliedTemplates {

    private final Map<String, LogDefinition> logs = new HashMap<>();
    private final Map<String, XmlElement> chosenLogs = new LinkedHashMap<>();
    private final Map<List<String>, String> written = new HashMap<>();

    /** The template's log of that name, unless it has been overridden. */
    public @Nullable LogDefinition log(String name) {
        return logs.get(name);
    }

    /**
     * Returns the template's log and forgets it, so that a second log of that name is an error, as it is without a
     * template.
     */
    public @Nullable LogDefinition override(String name) {
        return logs.remove(name);
    }

    /**
     * Throws if a template sends events to an unknown log. It is called only on opening, because the application may
     * add that log after the template.
     */
    public void checkChosenLogs(TrailSettings settings) {
        firstUnknownLog(settings).ifPresent(mistake -> {
            throw new EtlTrailException(mistake);
        });
    }

    public Optional<String> firstUnknownLog(TrailSettings settings) {
        Set<String> known = new HashSet<>(Set.of(LogFactory.STORE));
        settings.logs.forEach(log -> known.add(log.name()));
        Set<String> stillChosen = settings.policy.chosenLogs();
        return chosenLogs.entrySet().stream()
                .filter(chosen -> stillChosen.contains(chosen.getKey()) && !known.contains(chosen.getKey()))
                .findFirst()
                .map(chosen -> chosen.getValue()
                        .placed("There is no log " + XmlElement.quoted(chosen.getKey()) + " to send events to. "
                                + Names.hint(chosen.getKey(), known)));
    }

    void defined(LogDefinition log) {
        logs.put(log.name(), log);
    }

    void chose(String log, XmlElement at) {
        chosenLogs.putIfAbsent(log, at);
    }

    void resolved(String log, String setting, String text, String value) {
        written.put(List.of(log, setting, value), text);
    }

    /** The value as its template had it, with its references. */
    String textOf(String log, String setting, String value) {
        return written.getOrDefault(List.of(log, setting, value), EnvironmentReferences.escape(value));
    }
}
