package io.etltrail.console.internal;

import io.etltrail.query.Gaps;
import io.etltrail.query.LogReader;
import io.etltrail.query.Page;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.query.internal.format.TypedKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What happened to one key in every run: a history for each kind of record, newest first. */
final class RecordPage {

    /** The number of rows in each history, on a page that has several. */
    private static final int FEW_ROWS = 20;

    private static final int NEAR_KEYS = 10;

    /**
     * One outcome in a history.
     *
     * @param tables the tables that its step wrote, if the record was written
     * @param unresolved whether it is a failure that still needs work
     */
    record Entry(RecordView info, @HtmlOnly String stepPath, List<String> tables, boolean unresolved) {

        String tableNames() {
            return String.join(", ", tables);
        }
    }

    /**
     * The outcomes of one kind.
     *
     * @param moreLink where the rest is, if the page has several kinds
     */
    record History(
            String kind, List<Entry> outcomes, @Nullable String moreLink) {

        Instant latest() {
            return outcomes.get(0).info().info().endedAt();
        }
    }

    record NearKey(String key) {

        String link() {
            return QueryString.link("record", "key", key);
        }
    }

    private RecordPage() {}

    static PageModel of(LogReader log, QueryString query) {
        String typed = query.get("key");
        String kind = query.get("kind");
        String start = query.get("after");
        if (typed == null) {
            return new PageModel("record", "Find a record").data("key", null);
        }
        List<String> kinds = log.kindsOf(typed, null);
        List<String> near = kinds.isEmpty() ? log.keysNear(typed, NEAR_KEYS + 1) : List.of();
        List<String> alike =
                near.stream().filter(other -> TypedKey.areAlike(other, typed)).toList();
        String key = alike.size() == 1 ? alike.get(0) : typed;
        if (alike.size() == 1) {
            kinds = log.kindsOf(key, null);
        }
        Gaps gaps = log.gapsOfJob(null);
        PageModel page = new PageModel("record", key)
                .with("searched", key)
                .data("key", key)
                .data("insteadOf", key.equals(typed) ? null : typed)
                .with("ofKind", kind)
                .with("allKindsLink", kind == null ? null : QueryString.link("record", "key", key))
                .data("incomplete", Phrases.incomplete(gaps).orElse(null))
                .data("purged", Phrases.purged(gaps).orElse(null))
                .data(
                        "onlyCounted",
                        Phrases.onlyCounted(log.jobsOnlyCounting(kinds)).orElse(null))
                .data(
                        "nearKeys",
                        kinds.isEmpty()
                                ? near.stream()
                                        .limit(NEAR_KEYS)
                                        .map(NearKey::new)
                                        .toList()
                                : List.of())
                .with("hasMoreNearKeys", near.size() > NEAR_KEYS);

        List<RecordInfo> shown = new ArrayList<>();
        Set<String> cut = new HashSet<>();
        if (kind == null && kinds.size() > 1) {
            for (String each : kinds) {
                Page<RecordInfo> newest = log.record(key, null, each).page(FEW_ROWS, null);
                shown.addAll(newest.items());
                if (newest.next() != null) {
                    cut.add(each);
                }
            }
            page.paged(new Page<>(shown, null), null, after -> QueryString.link("record", "key", key));
        } else {
            shown.addAll(page.pageOf(
                            log.record(key, null, kind),
                            start,
                            after -> QueryString.link("record", "key", key, "kind", kind, "after", after))
                    .items());
        }
        return page.data("histories", histories(log, key, shown, cut));
    }

    /** The kind with the latest outcome comes first. */
    private static List<History> histories(LogReader log, String key, List<RecordInfo> shown, Set<String> cutKinds) {
        Map<RecordInfo, List<String>> tables = log.tablesWrittenWith(shown);
        Map<RecordInfo, String> steps = log.stepPathsOf(shown);
        List<RecordInfo> unresolved =
                shown.stream().anyMatch(each -> each.outcome().isFailure() && each.resolution() == null)
                        ? log.unresolved(key)
                        : List.of();
        Map<String, List<Entry>> byKind = new LinkedHashMap<>();
        for (RecordInfo each : shown) {
            boolean needsWork = unresolved.stream()
                    .anyMatch(
                            failure -> failure.detailId() == each.detailId() && failure.position() == each.position());
            byKind.computeIfAbsent(each.kind(), kind -> new ArrayList<>())
                    .add(new Entry(
                            new RecordView(each),
                            steps.getOrDefault(each, each.step()),
                            tables.getOrDefault(each, List.of()),
                            needsWork));
        }
        return byKind.entrySet().stream()
                .map(each -> new History(
                        each.getKey(),
                        each.getValue(),
                        cutKinds.contains(each.getKey())
                                ? QueryString.link("record", "key", key, "kind", each.getKey())
                                : null))
                .sorted(Comparator.comparing(History::latest).reversed())
                .toList();
    }
}
