package io.etltrail.jdbc.internal.erase;

import io.etltrail.Erasure;
import io.etltrail.Outcome;
import io.etltrail.internal.store.ErasureRule;
import io.etltrail.internal.store.Mentions;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Like;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out which stored texts mention the erased records.
 *
 * <p>The erased value is searched for in the records' steps and in the enclosing steps and runs. If it is distinctive,
 * it is searched for everywhere. The records' error messages and attribute values are searched for too, unless a record
 * that stays has the same ones. A namesake is a different record with the same value, and texts about it are kept.
 */
final class ErasurePlan {
    private static final int SHORTEST_QUOTE = 4;

    private final Session session;
    private final Erasure erasure;
    private final RecordSearch records;
    private final List<String> spellings;
    private final Set<UUID> stepsOfNamesakes;
    private final Set<UUID> sparedRuns = new HashSet<>();
    private final Map<UUID, Set<Long>> positions = new HashMap<>();
    private final Map<UUID, Set<String>> words = new HashMap<>();
    private final Map<List<Object>, StoredText> texts = new LinkedHashMap<>();

    private record Run(UUID id, int masterId, @Nullable String parent) {}

    ErasurePlan(Session session, Erasure erasure, RecordSearch records) {
        this.session = session;
        this.erasure = erasure;
        this.records = records;
        String value = erasure.value();
        spellings = Stream.of(value, session.encoding().text(new FreeText(value, Integer.MAX_VALUE)))
                .distinct()
                .toList();
        stepsOfNamesakes = records.namesakes().stream().map(FoundRecord::stepId).collect(Collectors.toSet());
        records.namesakes().stream()
                .map(FoundRecord::runId)
                .distinct()
                .forEach(run -> withItsParents(run).forEach(each -> sparedRuns.add(each.id())));
        records.erased().stream()
                .collect(Collectors.groupingBy(FoundRecord::runId))
                .forEach(this::planRun);
        if (Mentions.isDistinctive(value)) {
            StoredTexts.containing(session, value).forEach(text -> texts.put(text.place(), text));
        }
    }

    ErasureRule rule() {
        return new ErasureRule(erasure.attribute(), spellings, records.kind(), positions, words, sparedRuns);
    }

    /** The texts that the rule may change. */
    Collection<StoredText> texts() {
        return texts.values();
    }

    private void planRun(UUID runId, List<FoundRecord> erased) {
        List<Run> runs = withItsParents(runId);
        List<StoredText> nearby = runs.stream()
                .flatMap(run -> StoredTexts.ofRun(session, run.masterId()).stream())
                .toList();
        erased.stream().collect(Collectors.groupingBy(FoundRecord::stepId)).forEach((stepId, ofStep) -> {
            positions.put(stepId, ofStep.stream().map(FoundRecord::position).collect(Collectors.toSet()));
            Set<UUID> enclosing = enclosingSteps(stepId);
            enclosing.add(runId);
            runs.forEach(run -> enclosing.add(run.id()));
            if (!stepsOfNamesakes.contains(stepId)) {
                wordsOf(stepId).addAll(spellings);
            }
            if (!sparedRuns.contains(runId)) {
                enclosing.forEach(id -> wordsOf(id).addAll(spellings));
            }
            planQuotes(stepId, ofStep, enclosing, nearby);
        });
        ErasureRule rule = rule();
        nearby.stream()
                .filter(text -> !text.text().equals(text.cleaned().apply(rule)))
                .forEach(text -> texts.put(text.place(), text));
    }

    private void planQuotes(UUID stepId, List<FoundRecord> erased, Set<UUID> enclosing, List<StoredText> nearby) {
        UUID runId = erased.get(0).runId();
        // A run repeats the error of its step, and that error may be about a namesake.
        Set<String> aboutNamesakes = nearby.stream()
                .filter(text -> stepsOfNamesakes.contains(text.owner().id())
                        && !text.owner().id().equals(stepId))
                .map(StoredText::text)
                .collect(Collectors.toSet());
        List<StoredText> eligible = nearby.stream()
                .filter(text -> text.owner().id().equals(stepId) || !aboutNamesakes.contains(text.text()))
                .toList();
        // An error also travels to the step that launched the run.
        List<StoredText> onTheErrorsWay = eligible.stream()
                .filter(text -> text.owner().id().equals(stepId)
                        || enclosing.contains(text.owner().id())
                        || !text.owner().runId().equals(runId))
                .toList();
        erased.stream()
                .filter(record -> record.outcome() == Outcome.REJECTED)
                .flatMap(record -> quotesOf(record.error()))
                .distinct()
                .forEach(quote -> blankIn(
                        onTheErrorsWay,
                        quote,
                        own -> isShared(stepId, "slot < 0 AND outcome = 'REJECTED'", "error_message", own)));
        erased.stream()
                .flatMap(record -> Stream.concat(
                        record.attributes().values().stream(),
                        Stream.ofNullable(erasure.attribute() == null ? null : record.key())))
                .filter(Mentions::isDistinctive)
                .distinct()
                .forEach(word -> blankIn(eligible, word, own -> isShared(stepId, "slot <> 0", "attributes", own)));
    }

    private void blankIn(List<StoredText> candidates, String word, Predicate<String> isShared) {
        List<StoredText> naming = candidates.stream()
                .filter(text -> Mentions.names(text.text(), word))
                .toList();
        if (!naming.isEmpty() && !isShared.test(word)) {
            naming.forEach(text -> wordsOf(text.owner().id()).add(word));
        }
    }

    /** Whether a record that stays also has the word. If so, a text with that word may be about the other record. */
    private boolean isShared(UUID stepId, String rows, String column, String word) {
        Set<Long> erased = positions.getOrDefault(stepId, Set.of());
        long detailId = session.number("SELECT detail_id FROM ${s}etl_step_log WHERE step_id = ?", stepId)
                .orElse(0L);
        return session.listByIndex(
                        "SELECT record_position, " + column + " AS content FROM ${recordsByStep} WHERE detail_id = ?"
                                + " AND " + rows + " AND " + column + Like.CONDITION
                                + " ORDER BY slot ${first:" + (erased.size() + 1_000) + "}",
                        row -> !erased.contains(row.number("record_position"))
                                && Mentions.names(row.text("content"), word),
                        detailId,
                        Like.containing(word))
                .contains(true);
    }

    /**
     * Extracts the parts of an error that other texts may quote: its root cause and its plain reason, without the
     * exception's name and the database's codes.
     */
    private static Stream<String> quotesOf(@Nullable String error) {
        return Objects.requireNonNullElse(error, "")
                .lines()
                .takeWhile(line -> !line.startsWith("wrapped in "))
                .map(line -> line.replaceFirst("^(from )?[\\w.$]+(Exception|Error)\\b(: )?", "")
                        .replaceFirst(" ?\\[(SQLState \\w+, )?vendor code -?\\d+]$|\\s\\S*\\.\\.\\.\\[cut]$", ""))
                .filter(quote -> quote.length() >= SHORTEST_QUOTE);
    }

    private Set<String> wordsOf(UUID runOrStep) {
        return words.computeIfAbsent(runOrStep, id -> new HashSet<>());
    }

    private Set<UUID> enclosingSteps(UUID stepId) {
        Set<UUID> enclosing = new HashSet<>();
        Optional<UUID> parent = parentOf(stepId);
        while (parent.isPresent() && enclosing.add(parent.get())) {
            parent = parentOf(parent.get());
        }
        return enclosing;
    }

    private Optional<UUID> parentOf(UUID stepId) {
        return session.first(
                "SELECT parent_step_id FROM ${s}etl_step_log WHERE step_id = ? AND parent_step_id IS NOT NULL",
                row -> UUID.fromString(row.text("parent_step_id")),
                stepId);
    }

    private List<Run> withItsParents(UUID runId) {
        List<Run> runs = new ArrayList<>();
        Optional<Run> next = run(runId.toString());
        while (next.isPresent() && !runs.contains(next.get())) {
            runs.add(next.get());
            next = next.map(Run::parent).flatMap(this::run);
        }
        return runs;
    }

    private Optional<Run> run(String id) {
        return session.first(
                "SELECT master_id, parent_run_id FROM ${s}etl_run_log WHERE run_id = ?",
                row -> new Run(UUID.fromString(id), row.integer("master_id"), row.optionalText("parent_run_id")),
                id);
    }
}
