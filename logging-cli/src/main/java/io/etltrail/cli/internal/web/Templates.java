package io.etltrail.cli.internal.web;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import io.etltrail.cli.internal.output.Display;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Renders pages. Every value is escaped, and no template asks for one unescaped. */
final class Templates {

    private final Mustache.Compiler compiler = Mustache.compiler()
            .nullValue("")
            .emptyStringIsFalse(true)
            .withFormatter(Templates::visible)
            .withLoader(name -> new StringReader(resource(name + ".html")));
    private final Map<String, Template> compiled = new ConcurrentHashMap<>();
    private final String store;

    Templates(String store) {
        this.store = store;
    }

    static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Templates.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String render(Page page) {
        page.with("store", store).with("now", Moment.of(Instant.now())).with("zone", Display.zone());
        page.values.putIfAbsent("live", null);
        page.values.putIfAbsent("searched", null);
        return compiled.computeIfAbsent(page.template, name -> compiler.compile("{{>top}}{{>" + name + "}}{{>bottom}}"))
                .execute(page.values);
    }

    /** Controls that would hide or reverse text are spelt out, as in the terminal. */
    private static String visible(Object value) {
        return value.toString().replace("\t", "    ").lines().map(Display::safe).collect(Collectors.joining("\n"));
    }
}
