package io.etltrail.jdbc.internal.erase;

import io.etltrail.Erasure;
import io.etltrail.EtlTrailException;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.internal.Text;
import io.etltrail.internal.store.ErasureRule;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Like;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.write.RefusedEntries;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the outcomes that an erasure is about, in the record table and among the rows that are set aside. */
final class RecordSearch {
    private static final String COLUMNS = "SELECT x.*, r.run_id, t.step_id, ${recordKind} AS kind";

    private static final String JOINS = " ${thenJoin} ${s}etl_step_log t ON t.detail_id = x.detail_id"
            + " ${thenJoin} ${s}etl_run_log r ON r.master_id = t.master_id";

    private final Session session;
    private final Erasure erasure;
    private final Set<FoundRecord> erased = new LinkedHashSet<>();
    private final List<FoundRecord> namesakes = new ArrayList<>();
    private final Set<FoundRecord> staying = new LinkedHashSet<>();
    private final @Nullable String kind;

    /**
     * Runs the search. It throws if the key matches several different records and the erasure does not say which is
     * meant.
     */
    RecordSearch(Session session, Erasure erasure) {
        this.session = session;
        this.erasure = erasure;
        String attribute = erasure.attribute();
        List<FoundRecord> found =
                new ArrayList<>(attribute == null ? withKey(Text.key(erasure.value())) : withAttribute(attribute));
        addSetAside(found);
        Map<FoundRecord, FoundRecord> originals = new LinkedHashMap<>();
        found.forEach(record -> originals.put(record, repairedBy(record).orElse(record)));
        kind = chosenKind(originals.values());
        Predicate<FoundRecord> isOfKind = original -> kind == null || kind.equals(original.kind());
        Predicate<FoundRecord> isChosen = isOfKind.and(
                isOfChosenFile(originals.values().stream().filter(isOfKind).toList()));
        originals.forEach((record, original) -> {
            if (isChosen.test(original)) {
                erased.addAll(List.of(record, original));
            } else {
                namesakes.add(record);
            }
        });
        staying.addAll(namesakes);
        if (attribute != null) {
            addFailuresWithout(attribute);
        }
        addUnreadableLines();
        staying.removeAll(erased);
    }

    /**
     * The failures that are not erased but have the key of an erased record. That includes unreadable lines whose key
     * only a repair has found.
     */
    List<FailureId> failuresThatStay() {
        return Stream.concat(
                        staying.stream().flatMap(record -> record.failureId().stream()),
                        Stream.concat(staying.stream(), erased.stream())
                                .flatMap(record -> Stream.ofNullable(FailureId.repairedBy(record.attributes()))))
                .distinct()
                .toList();
    }

    Set<FoundRecord> erased() {
        return erased;
    }

    /**
     * The records that have the same value but are not erased: records of other kinds, and lines of other files with
     * the same name.
     */
    List<FoundRecord> namesakes() {
        return namesakes;
    }

    /** The kind of the erased records, or null for all kinds. */
    @Nullable
    String kind() {
        return kind;
    }

    private static Object attributePattern(String name, String value) {
        String json = String.valueOf(Json.write(Map.of(name, Text.fit(value, Text.VALUE_LIMIT))));
        return Like.containing(json.substring(1, json.length() - 1));
    }

    private @Nullable String chosenKind(Collection<FoundRecord> found) {
        String named = erasure.kind();
        if (named != null || erasure.isOfAllKinds()) {
            return named == null ? null : Text.key(named);
        }
        TreeMap<String, Long> rowsByKind =
                found.stream().collect(Collectors.groupingBy(FoundRecord::kind, TreeMap::new, Collectors.counting()));
        if (rowsByKind.size() > 1) {
            throw new EtlTrailException("Nothing was erased, since records of several kinds have this key: "
                    + rowsByKind.entrySet().stream()
                            .map(each -> each.getKey() + " (" + each.getValue() + " rows)")
                            .collect(Collectors.joining(", "))
                    + ". Name one with --kind, or give --all-kinds; in Java, onlyKind or allKinds.");
        }
        return rowsByKind.isEmpty() ? null : rowsByKind.firstKey();
    }

    /**
     * The key of an unreadable line is FILE:LINE. In another day's file of that name, the same key is a different
     * record.
     */
    private Predicate<FoundRecord> isOfChosenFile(List<FoundRecord> found) {
        Map<FoundRecord, String> files = new HashMap<>();
        if (erasure.attribute() == null) {
            found.stream().filter(FoundRecord::isUnreadableLine).forEach(line -> files.put(line, fileOf(line)));
        }
        Set<String> chosen = new HashSet<>();
        files.forEach((line, file) -> {
            if (erasure.runId() == null || erasure.runId().equals(line.runId().toString())) {
                chosen.add(file);
            }
        });
        if (erasure.runId() == null && chosen.size() > 1) {
            throw new EtlTrailException("Nothing was erased, since this is an unreadable line of " + chosen.size()
                    + " different files. Name the run that read it with --run; in Java, lineOfRun.");
        }
        if (erasure.runId() != null && chosen.isEmpty()) {
            throw new EtlTrailException("Nothing was erased, since that run has no unreadable line with this key.");
        }
        return record -> erasure.runId() == null || chosen.contains(files.get(record));
    }

    /**
     * Identifies the line's file by its checksum. Without one it uses the run id, since only the same run is known to
     * have read the same file.
     */
    private String fileOf(FoundRecord line) {
        return Optional.ofNullable(line.place())
                .filter(place -> place.sourceRef() != null)
                .flatMap(place -> session.first(
                        "SELECT sha256 FROM ${s}etl_source_log WHERE detail_id = ? AND source_ref = ? AND sha256 IS NOT NULL",
                        row -> row.text("sha256"),
                        place.detailId(),
                        place.sourceRef()))
                .orElse(line.runId().toString());
    }

    /**
     * Also erases the failures that have the same key but lack the attribute. A record can fail before its attributes
     * are set, and its error and input are still about that record.
     */
    private void addFailuresWithout(String attribute) {
        Map<String, Set<String>> kindsByKey = new TreeMap<>();
        for (FoundRecord record : erased) {
            if (record.key() != null) {
                kindsByKey
                        .computeIfAbsent(record.key(), key -> new LinkedHashSet<>())
                        .add(record.kind());
            }
        }
        kindsByKey.forEach((key, kinds) -> {
            for (FoundRecord record : withKey(key)) {
                boolean goes = kinds.contains(record.kind())
                        && record.outcome().isFailure()
                        && !record.attributes().containsKey(attribute);
                (goes ? erased : staying).add(record);
            }
        });
    }

    /**
     * Finds the original failure of a repair's attempt. Both are the same record, whatever kind the repair step has.
     */
    private Optional<FoundRecord> repairedBy(FoundRecord attempt) {
        return Optional.ofNullable(FailureId.repairedBy(attempt.attributes()))
                .flatMap(id -> session
                        .listByIndex(
                                COLUMNS + " FROM ${s}etl_record_log x ${byPrimaryKey}" + JOINS
                                        + " WHERE x.detail_id = ? AND x.slot = ?",
                                RecordSearch::found,
                                id.detailId(),
                                Schema.slotOfFailure(id.position()))
                        .stream()
                        .findFirst());
    }

    /**
     * Also erases the same line where another run could not read it. It has no key there, but the file's checksum
     * identifies it.
     */
    private void addUnreadableLines() {
        Map<List<Number>, Set<Long>> linesByReading = new HashMap<>();
        for (FoundRecord record : erased) {
            FoundRecord.Place place = record.place();
            if (place != null && place.sourceRef() != null && place.line() != null) {
                linesByReading
                        .computeIfAbsent(List.of(place.detailId(), place.sourceRef()), reading -> new HashSet<>())
                        .add(place.line());
            }
        }
        linesByReading.forEach((reading, lines) -> session
                .listByIndex(
                        COLUMNS + " FROM ${s}etl_source_log f ${thenJoin} ${s}etl_source_log g ON g.sha256 = f.sha256"
                                + " ${thenJoin} ${s}etl_record_log x ${byPrimaryKey} ON x.detail_id = g.detail_id"
                                + " AND x.slot < 0 AND x.source_ref = g.source_ref" + JOINS
                                + " WHERE f.detail_id = ? AND f.source_ref = ? AND x.phase = 'READ'",
                        RecordSearch::found,
                        reading.toArray())
                .stream()
                .filter(record ->
                        lines.contains(Objects.requireNonNull(record.place()).line()))
                .forEach(erased::add));
    }

    private List<FoundRecord> withKey(String key) {
        return session.listByIndex(
                COLUMNS + " FROM ${recordsByKey}" + JOINS + " WHERE ${isKey}", RecordSearch::found, key, key);
    }

    /** No index has the attributes, so this reads the whole table. */
    private List<FoundRecord> withAttribute(String name) {
        return session
                .list(
                        COLUMNS + " FROM ${recordsByStep}" + JOINS + " WHERE x.attributes" + Like.CONDITION,
                        RecordSearch::found,
                        attributePattern(name, erasure.value()))
                .stream()
                .filter(record -> hasValue(record.key(), record.attributes()))
                .toList();
    }

    private boolean hasValue(@Nullable String key, Map<String, String> attributes) {
        return ErasureRule.hasValue(erasure.attribute(), erasure.value(), key, attributes);
    }

    private void addSetAside(List<FoundRecord> found) {
        RefusedEntries.forEach(session, entry -> {
            if (entry instanceof RecordsEntry records) {
                records.rows().stream()
                        .filter(row -> hasValue(row.key(), row.attributes()))
                        .forEach(row -> found.add(setAside(records.source(), row)));
            }
        });
    }

    private FoundRecord setAside(Source step, RecordRow row) {
        String ownKind = row.kind();
        RecordRow.Rejection why = row.rejection();
        return new FoundRecord(
                step.runId(),
                step.id(),
                null,
                row.position(),
                row.key(),
                ownKind != null ? ownKind : usualKind(step),
                row.outcome(),
                why == null ? null : why.phase(),
                why == null ? null : why.message(),
                row.attributes());
    }

    private String usualKind(Source step) {
        return session.first(
                        "SELECT ${usualKind} AS kind FROM ${s}etl_step_log t WHERE step_id = ?",
                        row -> row.text("kind"),
                        step.id())
                .orElse(step.name());
    }

    private static FoundRecord found(ResultRow row) {
        return new FoundRecord(
                UUID.fromString(row.text("run_id")),
                UUID.fromString(row.text("step_id")),
                new FoundRecord.Place(
                        row.integer("detail_id"),
                        row.number("slot"),
                        row.number("slot") < 0 ? Generations.FIXED : row.integer("generation"),
                        row.optionalNumber("source_ref"),
                        row.optionalNumber("source_line")),
                row.number("record_position"),
                row.optionalText("record_key"),
                row.text("kind"),
                Outcome.valueOf(row.text("outcome")),
                Optional.ofNullable(row.optionalText("phase"))
                        .map(Phase::valueOf)
                        .orElse(null),
                row.optionalText("error_message"),
                row.namedValues("attributes"));
    }
}
