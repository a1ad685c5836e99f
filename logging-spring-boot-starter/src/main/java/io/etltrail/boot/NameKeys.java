package io.etltrail.boot;

import io.etltrail.EtlTrailException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/** Refuses the names of jobs, steps and logs that Boot's relaxed binding would change or mix up without a word. */
final class NameKeys {

    /** Up to a name that is not in brackets. */
    private static final List<Pattern> KEYS = List.of(
            Pattern.compile("etltrail\\.(?:jobs|steps|logs)\\.([^.\\[]+)"),
            Pattern.compile("etltrail\\.jobs(?:\\.[^.\\[]+|\\.?\\[[^]]+])\\.steps\\.([^.\\[]+)"));

    private NameKeys() {}

    static void check(Collection<String> properties) {
        Map<ConfigurationPropertyName, String> spellings = new HashMap<>();
        for (String property : new TreeSet<>(properties)) {
            for (Pattern pattern : KEYS) {
                Matcher key = pattern.matcher(property);
                if (!key.lookingAt()) {
                    continue;
                }
                String name = key.group(1);
                String bracketed =
                        property.substring(0, key.start(1) - 1) + "[" + name + "]" + property.substring(key.end());
                if (!name.matches("\\w[\\w-]*")) {
                    throw new EtlTrailException(
                            "Spring Boot would drop characters from the name '" + name + "'. Write " + bracketed + ".");
                }
                String other = spellings.putIfAbsent(ConfigurationPropertyName.adapt(key.group(), '.'), name);
                if (other != null && !other.equals(name)) {
                    throw new EtlTrailException("Spring Boot takes '" + other + "' and '" + name
                            + "' for one name. Spell them alike, or put each in brackets: " + bracketed + ".");
                }
            }
        }
    }
}
