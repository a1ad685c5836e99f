package io.etltrail.internal.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Hides how the formats of a package differ: what was a Property child in 2008 is an attribute since, and lists are
 * wrapped.
 */
final class DtsElements {

    private DtsElements() {}

    /** Empty if it is absent. */
    static String value(XmlElement element, String name) {
        return element.optional(name)
                .or(() -> properties(element, name).stream().findFirst().map(property -> property.text))
                .orElse("");
    }

    static List<XmlElement> properties(XmlElement element, String name) {
        return element.all("Property").stream()
                .filter(property -> property.optional("Name").orElse("").equals(name))
                .toList();
    }

    static List<XmlElement> members(XmlElement element, String name) {
        List<XmlElement> members = new ArrayList<>(element.all(name));
        element.all(name + "s").forEach(wrapper -> members.addAll(wrapper.all(name)));
        return members;
    }

    /** A GUID or a name, in a form to look it up by. */
    static String key(String id) {
        return id.replaceAll("[{}]", "").toUpperCase(Locale.ROOT);
    }
}
