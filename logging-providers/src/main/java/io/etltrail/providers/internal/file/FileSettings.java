package io.etltrail.providers.internal.file;

import io.etltrail.providers.internal.Content;
import io.etltrail.providers.internal.LogFileName;
import io.etltrail.providers.internal.SettingsReader;
import io.etltrail.spi.Entry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What all logs in files are told.
 *
 * @param content which of runs, steps, events and records the files contain
 * @param retention null to keep files for ever
 */
record FileSettings(
        LogFileName base,
        Set<String> content,
        long rollBytes,
        boolean rollsDaily,
        @Nullable Duration retention) {

    private static final long SMALLEST_ROLL = 1024;

    static Set<String> names(String... more) {
        return Stream.concat(Stream.of("file", "content", "roll-size", "roll-daily", "retention"), Stream.of(more))
                .collect(Collectors.toUnmodifiableSet());
    }

    static FileSettings of(SettingsReader reader, String extension, Set<String> content) {
        return new FileSettings(
                reader.file("file", "logs/" + reader.log().name() + extension),
                content,
                reader.bytes("roll-size", "100 MB", SMALLEST_ROLL),
                reader.choice("roll-daily", "true", List.of("true", "false")).equals("true"),
                reader.age("retention"));
    }

    /** For a format with one set of columns. */
    static String eventsOrRecords(SettingsReader reader) {
        return reader.choice("content", Content.EVENTS, List.of(Content.EVENTS, Content.RECORDS));
    }

    boolean takes(Entry entry) {
        return Content.includes(content, entry);
    }
}
