package io.etltrail.query.internal.format;

import io.etltrail.EtlTrailException;
import io.etltrail.Status;
import io.etltrail.internal.Names;
import io.etltrail.query.RunFilter;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a filter of runs as a person types it, on the command line or into a page. */
public final class TypedRunFilter {

    /** Every database can compare times between these two. */
    private static final Instant EARLIEST = Instant.parse("1900-01-01T00:00:00Z");

    private static final Instant LATEST = Instant.parse("9000-01-01T00:00:00Z");

    private TypedRunFilter() {}

    /**
     * If {@code until} is a day, that whole day is included. The parameter is NAME=VALUE, or else VALUE or =VALUE to
     * match any name.
     */
    public static RunFilter of(
            @Nullable String job,
            Collection<Status> statuses,
            @Nullable TypedTime since,
            @Nullable TypedTime until,
            @Nullable String parameter) {
        RunFilter filter = RunFilter.ofJob(job)
                .withStatus(statuses.toArray(Status[]::new))
                .startedBetween(since == null ? null : fit(since.start()), until == null ? null : fit(until.end()));
        if (parameter == null) {
            return filter;
        }
        int sign = parameter.indexOf('=');
        return filter.withParameter(sign < 1 ? null : parameter.substring(0, sign), parameter.substring(sign + 1));
    }

    public static Status status(String typed) {
        String name = typed.strip().toUpperCase(Locale.ROOT).replaceAll("[- ]", "_");
        List<String> known = Stream.of(Status.values()).map(Status::name).toList();
        if (!known.contains(name)) {
            throw new EtlTrailException("There is no status '" + typed + "'. " + Names.hint(typed, known));
        }
        return Status.valueOf(name);
    }

    public static boolean areInOrder(@Nullable TypedTime since, @Nullable TypedTime until) {
        return since == null || until == null || since.start().isBefore(until.end());
    }

    /** The time, or the nearest one that every database can compare. */
    public static Instant fit(Instant time) {
        return time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time;
    }
}
