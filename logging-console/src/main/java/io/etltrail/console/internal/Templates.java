package io.etltrail.console.internal;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import io.etltrail.query.LogReader;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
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
    private final LogReader log;
    private final boolean linksToMetrics;

    Templates(LogReader log, boolean linksToMetrics) {
        this.log = log;
        this.linksToMetrics = linksToMetrics;
    }

    static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Templates.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String render(PageModel page) {
        Instant now = log.clock().instant();
        Mustache.Lambda ago = (time, out) -> out.write(Phrases.ago(Instant.parse(time.execute()), now));
        page.with("store", log.store())
                .with("now", Moment.of(now))
                .with("ago", ago)
                .with("zone", Display.zone())
                .with("metrics", linksToMetrics);
        page.values.putIfAbsent("live", null);
        page.values.putIfAbsent("retry", null);
        page.values.putIfAbsent("unread", null);
        page.values.putIfAbsent("searched", null);
        return compiled.computeIfAbsent(page.template, name -> compiler.compile("{{>top}}{{>" + name + "}}{{>bottom}}"))
                .execute(page.values);
    }

    /** Replaces control characters that would hide or reverse text with visible escapes, as the command line does. */
    private static String visible(Object value) {
        return value.toString().replace("\t", "    ").lines().map(Display::safe).collect(Collectors.joining("\n"));
    }
}
