package io.etltrail.console.internal;

import io.etltrail.EtlTrailException;
import io.etltrail.Status;
import io.etltrail.query.RunFilter;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.TypedRunFilter;
import io.etltrail.query.internal.format.TypedTime;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The filter of a list of runs, as the address has it and the form shows it.
 *
 * @param ofOneJob whether it is on a job's own page, where the job cannot be changed
 */
record RunSelection(
        boolean ofOneJob,
        @Nullable String job,
        @Nullable String status,
        @Nullable String since,
        @Nullable String until,
        @Nullable String parameter) {

    record Option(String value, String label, boolean chosen) {}

    /** Names for several statuses. A run that was stopped has not failed. */
    private static final Map<String, Set<Status>> GROUPS = Map.of(
            "unsuccessful", Set.of(Status.FAILED, Status.ABANDONED, Status.COMPLETED_WITH_ERRORS),
            "open", Set.of(Status.RUNNING, Status.UNRESPONSIVE));

    static RunSelection ofAllJobs(QueryString query) {
        return read(query, false, query.get("job"));
    }

    static RunSelection ofJob(QueryString query) {
        return read(query, true, query.require("name"));
    }

    private static RunSelection read(QueryString query, boolean ofOneJob, @Nullable String job) {
        // The first release called this parameter "show", and links with it must still work.
        String status = String.join(
                ",",
                Stream.concat(query.all("status").stream(), query.all("show").stream())
                        .toList());
        return new RunSelection(
                ofOneJob,
                job,
                status.isEmpty() ? null : status,
                query.get("since"),
                query.get("until"),
                query.get("parameter"));
    }

    RunFilter filter(Instant now) {
        TypedTime from = time("since", since, now);
        TypedTime to = time("until", until, now);
        if (!TypedRunFilter.areInOrder(from, to)) {
            throw new BadAddressException("'since' must come before 'until'.");
        }
        List<Status> statuses = status == null
                ? List.of()
                : Stream.of(status.split(",", -1))
                        .flatMap(name -> statuses(name.strip()).stream())
                        .toList();
        return TypedRunFilter.of(job, statuses, from, to, parameter);
    }

    private static @Nullable TypedTime time(String name, @Nullable String typed, Instant now) {
        try {
            return typed == null || typed.isBlank() ? null : TypedTime.parse(typed, now.atZone(Display.zone()));
        } catch (EtlTrailException e) {
            throw new BadAddressException("In '" + name + "': " + e.getMessage());
        }
    }

    private static Set<Status> statuses(String name) {
        try {
            Set<Status> group = GROUPS.get(name.toLowerCase(Locale.ROOT));
            return group != null ? group : Set.of(TypedRunFilter.status(name));
        } catch (EtlTrailException e) {
            throw new BadAddressException(String.valueOf(e.getMessage()));
        }
    }

    /** The address may name several statuses, which then become one more choice. */
    List<Option> statusOptions() {
        Map<String, String> labels = new LinkedHashMap<>();
        labels.put("unsuccessful", "Unsuccessful");
        labels.put("open", "Not ended");
        Stream.of(Status.values()).forEach(each -> labels.put(each.name(), each.name()));
        if (status != null && labels.keySet().stream().noneMatch(status::equalsIgnoreCase)) {
            labels.put(status, status);
        }
        return labels.entrySet().stream()
                .map(each ->
                        new Option(each.getKey(), each.getValue(), each.getKey().equalsIgnoreCase(status)))
                .toList();
    }

    RunSelection between(@Nullable Object from, @Nullable Object to) {
        return new RunSelection(
                ofOneJob, job, status, Objects.toString(from, null), Objects.toString(to, null), parameter);
    }

    String action() {
        return ofOneJob ? "job#runs" : "runs";
    }

    /** Null if nothing is filtered. */
    @Nullable
    String clearLink() {
        RunSelection none = new RunSelection(ofOneJob, ofOneJob ? job : null, null, null, null, null);
        return equals(none) ? null : none.listLink(null);
    }

    /** The link to the top of the page. */
    String link() {
        return link(null);
    }

    /** The link to the list of runs, which on a job's page is far down. */
    String listLink(@Nullable String after) {
        return link(after) + (ofOneJob ? "#runs" : "");
    }

    private String link(@Nullable String after) {
        return QueryString.link(
                ofOneJob ? "job" : "runs",
                ofOneJob ? "name" : "job",
                job,
                "status",
                status,
                "since",
                since,
                "until",
                until,
                "parameter",
                parameter,
                "after",
                after);
    }
}
