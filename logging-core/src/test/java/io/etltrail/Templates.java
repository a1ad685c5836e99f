package io.etltrail;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.Schema;
import javax.xml.validation.SchemaFactory;
import org.xml.sax.SAXException;

/** What the tests of templates share. */
final class Templates {

    private static final Schema XSD = xsd();

    private Templates() {}

    static String text(String fixture) {
        try {
            return Files.readString(Path.of("src/test/resources/templates", fixture));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Template load(String xml) {
        return load(xml.getBytes(StandardCharsets.UTF_8));
    }

    static Template load(byte[] bytes) {
        return Template.load(new ByteArrayInputStream(bytes), "t.xml");
    }

    /** Its text, which the published schema has accepted. */
    static String valid(Template template) {
        try {
            XSD.newValidator().validate(new StreamSource(new StringReader(template.toXml())));
        } catch (SAXException | IOException e) {
            throw new AssertionError(template.toXml(), e);
        }
        return template.toXml();
    }

    private static Schema xsd() {
        try {
            return SchemaFactory.newDefaultInstance().newSchema(Template.class.getResource("template.xsd"));
        } catch (SAXException e) {
            throw new AssertionError(e);
        }
    }
}
