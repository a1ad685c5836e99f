package io.etltrail.internal.template;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.Names;
import io.etltrail.internal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An XML element with the place that it came from. Names are without their namespace. */
public final class XmlElement {

    final String name;
    final Map<String, String> attributes = new LinkedHashMap<>();
    final List<XmlElement> children = new ArrayList<>();
    String text = "";

    private final String file;
    private final int line;

    XmlElement(String name, String file, int line) {
        this.name = name;
        this.file = file;
        this.line = line;
    }

    /** A new element, whose mistakes point to the place of this one. */
    XmlElement derive(String newName) {
        return new XmlElement(newName, file, line);
    }

    XmlElement add(String childName) {
        return add(derive(childName));
    }

    /** Returns the child. */
    XmlElement add(XmlElement child) {
        children.add(child);
        return child;
    }

    /** A null value leaves the attribute out. */
    XmlElement set(String attribute, @Nullable Object value) {
        if (value != null) {
            attributes.put(attribute, value.toString());
        }
        return this;
    }

    List<XmlElement> all(String childName) {
        return children.stream().filter(child -> child.name.equals(childName)).toList();
    }

    Optional<XmlElement> single(String childName) {
        List<XmlElement> found = all(childName);
        if (found.size() > 1) {
            throw found.get(1).mistake("<" + name + "> takes only one <" + childName + ">. Join them.");
        }
        return found.stream().findFirst();
    }

    Optional<String> optional(String attribute) {
        return Optional.ofNullable(attributes.get(attribute)).map(String::strip);
    }

    String required(String attribute) {
        return optional(attribute).filter(value -> !value.isEmpty()).orElseThrow(() -> {
            String misspelt = attributes.keySet().stream()
                    .filter(typed -> !typed.equals(attribute)
                            && (Names.areAlike(typed, attribute) || Names.isNearMiss(typed, attribute)))
                    .findFirst()
                    .map(typed -> ", not " + quoted(typed))
                    .orElse("");
            return mistake("<" + name + "> needs the attribute '" + attribute + "'" + misspelt + ".");
        });
    }

    /** Refuses text, and every attribute and child that is not listed. */
    void allow(List<String> knownAttributes, List<String> knownChildren) {
        attributes.forEach((attribute, value) -> {
            if (!knownAttributes.contains(attribute)) {
                throw mistake("<" + name + "> has no attribute " + quoted(attribute) + ". "
                        + Names.hint(attribute, knownAttributes));
            }
            if (value.length() > Text.MESSAGE_LIMIT) {
                throw mistake("'" + attribute + "' is longer than " + Text.MESSAGE_LIMIT + " characters.");
            }
        });
        for (XmlElement child : children) {
            if (!knownChildren.contains(child.name)) {
                throw child.mistake("<" + name + "> has no element " + quoted(child.name) + ". "
                        + Names.hint(child.name, knownChildren));
            }
        }
        if (!text.isEmpty()) {
            throw mistake("<" + name + "> takes no text. Put a value into an attribute, and a remark into <!-- -->.");
        }
    }

    /** Runs the work, and adds this element's file and line to the message of an {@link EtlTrailException} from it. */
    <T> T here(Supplier<T> work) {
        try {
            return work.get();
        } catch (EtlTrailException e) {
            throw mistake(String.valueOf(e.getMessage()));
        }
    }

    EtlTrailException mistake(String what) {
        return new EtlTrailException(placed(what));
    }

    String placed(String what) {
        return (file + (line > 0 ? ", line " + line : "") + ": " + what).replaceAll("\\R", " ");
    }

    static String quoted(String typed) {
        return "'" + Text.fit(typed, 100) + "'";
    }
}
