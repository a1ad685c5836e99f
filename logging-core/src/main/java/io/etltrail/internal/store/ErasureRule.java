package io.etltrail.internal.store;

import io.etltrail.Breach;
import io.etltrail.FileForm;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.internal.FileForms;
import io.etltrail.internal.Ids;
import io.etltrail.internal.Text;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what one erasure removes from each entry and each text. The store builds the rule from its rows, and the same
 * rule is then applied to the journals and to the tables.
 *
 * @param attribute null if the value is a key
 * @param spellings the value, and its escaped form in a database whose encoding lacks some of its characters
 * @param kind null for all
 * @param positions the positions of the erased records, by the id of their step
 * @param words the values to blank in the texts of a run or step, by its id
 * @param sparedRuns the runs in which the value is also the key of a record that stays, so that a mention of it may be
 *     about that record
 */
public record ErasureRule(
        @Nullable String attribute,
        List<String> spellings,
        @Nullable String kind,
        Map<UUID, Set<Long>> positions,
        Map<UUID, Set<String>> words,
        Set<UUID> sparedRuns) {
    private static final Pattern SKIP_WARNING = Pattern.compile("Skipped record (\\d{1,18}) in ");

    /** A line break or tab as JSON escapes it. Its letter would otherwise seem to be part of the next word. */
    private static final Pattern JSON_BLANK = Pattern.compile("\\\\[nrt]");

    private static final Pattern FILE_AND_LINE = Pattern.compile(".*:\\d+");

    /** The run or step that a text belongs to. */
    public record Owner(UUID runId, UUID id) {
        static Owner of(Source source) {
            return new Owner(source.runId(), source.id());
        }
    }

    /** Whether a record with this key and these attributes has the value, whatever its kind. */
    public static boolean hasValue(
            @Nullable String attribute, String value, @Nullable String key, Map<String, String> attributes) {
        return attribute == null
                ? Text.key(value).equals(key)
                : Text.fit(value, Text.VALUE_LIMIT).equals(attributes.get(attribute));
    }

    public static boolean isUnreadableLine(@Nullable String key, @Nullable Phase phase) {
        return phase == Phase.READ && key != null && FILE_AND_LINE.matcher(key).matches();
    }

    /** Returns the entry without its erased parts: an equal entry if nothing is erased, and null if everything is. */
    public @Nullable Entry apply(Entry entry) {
        if (entry instanceof RecordsEntry records) {
            return records(records);
        }
        if (entry instanceof EventEntry event) {
            // The message and bytes of a chunk in doubt are no text, and name no record.
            return Ids.CHUNK_IN_DOUBT.equals(event.sourceId()) ? event : event(event);
        }
        if (entry instanceof StepEntry step) {
            return step.with(state(Owner.of(step.source()), step.state()), step.counts(), step.details());
        }
        return entry instanceof RunEntry run ? run(run) : entry;
    }

    public String text(Owner owner, String text) {
        // The longest come first, as a quoted error often contains the value.
        return blank(
                text,
                Stream.concat(wordsOf(owner).stream(), distinctiveSpellings(owner))
                        .sorted(Comparator.comparing(String::length).reversed()));
    }

    /**
     * Cleans the error of a record that stays. A rejected record's error is about that record, so only the value itself
     * is blanked. Any other record may carry the error that failed its whole chunk, which may be about the erased
     * record.
     */
    public String errorOfOtherRecord(Owner step, Outcome outcome, String error) {
        return outcome == Outcome.REJECTED ? withoutValue(step, error) : text(step, error);
    }

    /** Cleans an event's message. Returns null if the whole event must be deleted. */
    public @Nullable String message(Owner owner, String event, int dataCode, String message) {
        if (event.equals(EventEntry.PROGRESS) || event.equals(EventEntry.POST_EXECUTE)) {
            return message;
        }
        Matcher skip = SKIP_WARNING.matcher(message);
        if (event.equals(EventEntry.WARNING) && dataCode == EventEntry.SKIPPED && skip.lookingAt()) {
            return isErased(owner.id(), Long.parseLong(skip.group(1))) ? null : withoutValue(owner, message);
        }
        return text(owner, message);
    }

    /** Cleans named values: a run's parameters or attributes, or a file's form with its header. */
    public Map<String, String> values(Owner run, Map<String, String> named, Predicate<String> isText) {
        Map<String, String> cleaned = new LinkedHashMap<>(named);
        cleaned.replaceAll((name, value) -> isText.test(name) ? withoutValue(run, value) : value);
        return cleaned;
    }

    /**
     * Whether another record's kept input, such as an unreadable line, mentions the value. It is then deleted whole,
     * because a partly blanked input must never be loaded.
     */
    public boolean dropsInput(Owner step, String content) {
        return distinctiveSpellings(step)
                .anyMatch(value -> Mentions.names(content, value)
                        || Mentions.names(JSON_BLANK.matcher(content).replaceAll(" "), value));
    }

    /** Blanks the value only where it cannot be anything else. */
    public String withoutValue(Owner owner, String text) {
        return blank(text, distinctiveSpellings(owner));
    }

    private Stream<String> distinctiveSpellings(Owner owner) {
        String value = spellings.get(0);
        return Mentions.isDistinctive(value)
                        && (!sparedRuns.contains(owner.runId())
                                || wordsOf(owner).contains(value))
                ? spellings.stream()
                : Stream.empty();
    }

    private Set<String> wordsOf(Owner owner) {
        return words.getOrDefault(owner.id(), Set.of());
    }

    private static String blank(String text, Stream<String> values) {
        String blanked = text;
        for (String value : values.toList()) {
            blanked = Mentions.blank(blanked, value);
        }
        return blanked;
    }

    public boolean isErased(UUID step, long position) {
        return positions.getOrDefault(step, Set.of()).contains(position);
    }

    /**
     * Also matches by value, because a journal has rows that the store never got or has purged, such as those of a
     * retried chunk.
     */
    private boolean isErased(Owner step, RecordRow row) {
        RecordRow.Rejection why = row.rejection();
        boolean isOfAnotherFile =
                why != null && isUnreadableLine(row.key(), why.phase()) && sparedRuns.contains(step.runId());
        return isErased(step.id(), row.position())
                || (hasValue(attribute, spellings.get(0), row.key(), row.attributes())
                        && (kind == null || kind.equals(row.kind()))
                        && !isOfAnotherFile);
    }

    private @Nullable Entry records(RecordsEntry records) {
        Owner step = Owner.of(records.source());
        List<RecordRow> others = records.rows().stream()
                .filter(row -> !isErased(step, row))
                .map(row -> otherRecord(step, row))
                .toList();
        return others.isEmpty() && !records.rows().isEmpty() ? null : new RecordsEntry(records.source(), others);
    }

    private RecordRow otherRecord(Owner step, RecordRow row) {
        RecordRow.Rejection why = row.rejection();
        RecordInput input = row.input();
        if (why == null && input == null) {
            return row;
        }
        return new RecordRow(
                row.position(),
                row.key(),
                row.outcome(),
                why == null
                        ? null
                        : new RecordRow.Rejection(
                                why.phase(), why.code(), errorOfOtherRecord(step, row.outcome(), why.message())),
                row.attributes(),
                row.startedAtMs(),
                row.endedAtMs(),
                row.origin(),
                row.kind(),
                input == null || dropsInput(step, input.content()) ? null : withCleanHeader(step, input));
    }

    private RecordInput withCleanHeader(Owner step, RecordInput input) {
        FileForm file = input.file();
        return file == null
                ? input
                : RecordInput.line(
                        input.content(),
                        FileForms.of(values(step, FileForms.toValues(file), FileForms.HEADER::equals)));
    }

    private @Nullable Entry event(EventEntry event) {
        Owner owner = Owner.of(event.source());
        String before = event.message();
        String after = before == null ? null : message(owner, event.event(), event.dataCode(), before);
        if (before != null && after == null) {
            return null;
        }
        byte[] data = event.dataBytes();
        String dataAsText = data == null ? "" : new String(data, StandardCharsets.UTF_8);
        boolean keepsData = text(owner, dataAsText).equals(dataAsText);
        if (keepsData && Objects.equals(before, after)) {
            return event;
        }
        return new EventEntry(
                event.source(),
                event.logs(),
                event.event(),
                event.startedAt(),
                event.endedAt(),
                event.dataCode(),
                event.computer(),
                event.operator(),
                event.sourceName(),
                event.sourceId(),
                event.executionId(),
                after,
                keepsData ? data : null);
    }

    private RunEntry run(RunEntry run) {
        Owner owner = Owner.of(run.source());
        return new RunEntry(
                run.source(),
                state(owner, run.state()),
                run.parentRunId(),
                run.restartOf(),
                run.computer(),
                run.operator(),
                values(owner, run.parameters(), name -> true),
                values(owner, run.attributes(), name -> true),
                run.logComplete());
    }

    private State state(Owner owner, State state) {
        String error = state.error();
        String description = state.exitDescription();
        return new State(
                state.status(),
                state.startedAt(),
                state.endedAt(),
                state.elapsedMs(),
                error == null ? null : text(owner, error),
                state.exitCode(),
                description == null ? null : text(owner, description),
                state.breaches().stream()
                        .map(breach -> new Breach(
                                breach.step(),
                                breach.expectation(),
                                text(owner, breach.expected()),
                                text(owner, breach.actual())))
                        .toList());
    }
}
