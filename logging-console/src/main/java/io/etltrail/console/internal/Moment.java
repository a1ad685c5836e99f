package io.etltrail.console.internal;

import io.etltrail.query.internal.format.Display;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A time on a page, always with its zone. */
record Moment(Instant instant) {

    private static final DateTimeFormatter FULL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss z", Locale.ENGLISH);
    private static final DateTimeFormatter SHORT = DateTimeFormatter.ofPattern("d MMM HH:mm z", Locale.ENGLISH);

    private static final DateTimeFormatter DATED = DateTimeFormatter.ofPattern("d MMM uuuu HH:mm z", Locale.ENGLISH);

    static @Nullable Moment of(@Nullable Instant instant) {
        return instant == null ? null : new Moment(instant);
    }

    String full() {
        return FULL.format(instant.atZone(Display.zone()));
    }

    /** For a time that may be of another year. */
    String dated() {
        return DATED.format(instant.atZone(Display.zone()));
    }

    String brief() {
        return SHORT.format(instant.atZone(Display.zone()));
    }
}
