package io.etltrail.internal.template;

/**
 * Writes elements as indented XML. StAX's writer would leave a line break in an attribute to be read back as a blank.
 */
public final class XmlOutput {

    private final StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    private final TemplateNotes notes;

    private XmlOutput(TemplateNotes notes) {
        this.notes = notes;
    }

    public static String of(XmlElement root, TemplateNotes notes) {
        XmlOutput output = new XmlOutput(notes);
        output.write(root, "");
        return output.xml.toString();
    }

    private void write(XmlElement element, String indent) {
        xml.append(indent).append('<').append(element.name);
        if (indent.isEmpty()) {
            xml.append(" xmlns=\"urn:etltrail:template:1\"");
        }
        element.attributes.forEach((name, value) -> {
            xml.append(' ').append(name).append("=\"");
            value.codePoints().forEach(point -> write(point, name, element));
            xml.append('"');
        });
        if (element.children.isEmpty()) {
            xml.append("/>\n");
            return;
        }
        xml.append(">\n");
        element.children.forEach(child -> write(child, indent + "  "));
        xml.append(indent).append("</").append(element.name).append(">\n");
    }

    private void write(int point, String attribute, XmlElement element) {
        switch (point) {
            case '&' -> xml.append("&amp;");
            case '<' -> xml.append("&lt;");
            case '"' -> xml.append("&quot;");
            case '\t', '\n', '\r' -> xml.append("&#").append(point).append(';');
            default -> {
                if (point < ' '
                        || point == 0xFFFE
                        || point == 0xFFFF
                        || Character.getType(point) == Character.SURROGATE) {
                    notes.add("A character that XML cannot hold was replaced in '" + attribute + "' of a <"
                            + element.name + ">.");
                    xml.append('\uFFFD');
                } else if (Character.isISOControl(point)) {
                    xml.append("&#").append(point).append(';');
                } else {
                    xml.appendCodePoint(point);
                }
            }
        }
    }
}
