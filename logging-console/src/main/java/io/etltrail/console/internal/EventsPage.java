package io.etltrail.console.internal;

import io.etltrail.internal.Text;
import io.etltrail.query.EventFilter;
import io.etltrail.query.EventInfo;
import io.etltrail.query.LogReader;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.Page;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.query.internal.format.StepOutline;
import io.etltrail.spi.EventEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A run's events, filtered by kind, step and text. */
final class EventsPage {
    private static final int KINDS_SHOWN = 16;
    private static final List<String> GRAVEST_LAST =
            List.of(EventInfo.SKIP, EventEntry.WARNING, EventEntry.TASK_FAILED, EventEntry.ERROR);

    record Tab(String label, String count, String tone, String link, boolean current) {}

    record Event(EventInfo info, @HtmlOnly @Nullable String source) {

        Moment at() {
            return new Moment(info.endedAt());
        }

        String tone() {
            return toneOf(info.kind());
        }

        String firstLine() {
            return Text.firstLine(Objects.requireNonNullElse(info.message(), ""));
        }

        String rest() {
            return Phrases.afterFirstLine(info.message());
        }
    }

    private EventsPage() {}

    static PageModel of(LogReader log, QueryString query) {
        RunInfo run = log.run(query.require("run"));
        String order = Objects.requireNonNullElse(query.get("order"), "newest");
        if (!List.of("newest", "oldest").contains(order)) {
            throw new BadAddressException("'order' takes 'newest' or 'oldest'.");
        }
        EventFilter filter =
                new EventFilter(run, query.get("kind"), query.get("step"), query.get("text"), order.equals("newest"));
        StepOutline outline = new StepOutline(log.steps(run));
        String step = filter.stepId() == null
                ? null
                : outline.byId(filter.stepId())
                        .map(outline::nameOf)
                        .orElseThrow(() -> new NotFoundException(
                                "Run " + run.masterId() + " has no step with the id '" + filter.stepId() + "'."));
        String start = query.get("after");
        Page<EventInfo> events = log.events(filter).page(PageModel.ROWS, start);
        PageModel page = new PageModel("events", "Events of run " + run.masterId())
                .data("run", RunView.of(run))
                .with("filter", filter)
                .with("step", step)
                .with("everyStepLink", link(filter.withStep(null), null))
                .paged(events, start, after -> link(filter, after));
        add(page, log, filter, events.items(), outline);
        return RunPage.following(run, page);
    }

    /** Adds the events, and a tab for each kind with the number of its events that match the rest of the filter. */
    static void add(PageModel page, LogReader log, EventFilter filter, List<EventInfo> events, StepOutline outline) {
        EventFilter anyKind = filter.withKind(null);
        Map<String, Long> counts = log.countEvents(anyKind);
        long total = counts.values().stream().mapToLong(Long::longValue).sum();
        List<Tab> tabs = new ArrayList<>();
        tabs.add(new Tab("All", Display.number(total), "idle", link(anyKind, null), filter.kind() == null));
        counts.keySet().stream()
                .sorted(Comparator.comparingInt(kind -> -GRAVEST_LAST.indexOf(kind)))
                .limit(KINDS_SHOWN)
                .forEach(kind -> tabs.add(new Tab(
                        kind,
                        Display.number(counts.get(kind)),
                        toneOf(kind),
                        link(filter.withKind(kind), null),
                        kind.equals(filter.kind()))));
        long matching = filter.kind() == null ? total : counts.getOrDefault(filter.kind(), 0L);
        page.data("eventTotal", matching)
                .data("eventCounts", counts)
                .data(
                        "events",
                        events.stream()
                                .map(event -> new Event(event, sourceOf(event, outline)))
                                .toList())
                .with("eventsInWords", Display.number(matching) + (matching == 1 ? " event" : " events"))
                .with("eventsLink", link(filter, null))
                .withList("eventTabs", tabs);
    }

    /** An event has only the bare name of its step, which every partition may share. */
    private static @Nullable String sourceOf(EventInfo event, StepOutline outline) {
        return outline.byId(event.stepId())
                .filter(step -> step.name().equals(event.source()))
                .map(outline::nameOf)
                .orElse(event.source());
    }

    private static String toneOf(String kind) {
        return switch (kind) {
            case EventEntry.ERROR, EventEntry.TASK_FAILED -> "bad";
            case EventEntry.WARNING, EventInfo.SKIP -> "warn";
            default -> "idle";
        };
    }

    private static String link(EventFilter filter, @Nullable String after) {
        return QueryString.link(
                "events",
                "run",
                filter.run().runId(),
                "kind",
                filter.kind(),
                "step",
                filter.stepId(),
                "text",
                filter.text(),
                "order",
                filter.isNewestFirst() ? null : "oldest",
                "after",
                after);
    }
}
