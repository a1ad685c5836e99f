package io.etltrail.internal.records;

import io.etltrail.Operation;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.internal.RowMarks;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.ItemKinds;
import io.etltrail.internal.policy.ItemProperty;
import io.etltrail.internal.policy.RecordRule;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordRow.Rejection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns a step's items into record rows, following its record settings. An exception from a user's getter is caught
 * here.
 */
final class ItemRows {
    private final StepScope step;
    private final RecordRule rule;
    private final boolean hasTotals;
    private final Set<String> attributesFound = new HashSet<>();
    private @Nullable Class<?> firstType;
    private boolean keyFound;
    private volatile boolean keyHadAValue;

    /** The first item that was written, as it was read and as it was written. */
    private List<Object> sample = List.of();

    // One error often explains a whole chunk, and is redacted once.
    private @Nullable SQLException lastError;
    private @Nullable Rejection lastRejection;

    ItemRows(StepScope step) {
        this.step = step;
        rule = step.records();
        hasTotals = !rule.totalProperties().isEmpty();
    }

    /** The key is taken now: the reader may reuse the object, and the processor may change it. */
    TrackedRecord read(Object input, RecordRow.@Nullable Origin origin) {
        TrackedRecord record = new TrackedRecord(step.nextPosition(), step.nowMs(), input, origin);
        if (firstType == null) {
            firstType = input.getClass();
            step.firstItemIsOf(kindOf(firstType));
        }
        describe(record, input);
        takeAmounts(record);
        return record;
    }

    TrackedRecord unreadable(@Nullable String key, RecordRow.@Nullable Origin origin) {
        TrackedRecord record = new TrackedRecord(step.nextPosition(), step.nowMs(), null, origin);
        record.key = key == null ? null : Text.key(step.redactor().text(key, Text.VALUE_LIMIT));
        takeAmounts(record);
        return record;
    }

    private void takeAmounts(TrackedRecord record) {
        if (hasTotals) {
            record.extrasToChange().amounts = ItemAmounts.of(step, record.input);
        }
    }

    boolean hasSeenKeys() {
        return keyHadAValue;
    }

    /** Takes the key and attributes that the record still lacks from one form of its item: the input or an output. */
    void describe(TrackedRecord record, Object form) {
        if (record.key == null) {
            Object key = text(rule.keyProperty(), form, "key");
            record.isKeyed |= key != ItemProperty.ABSENT;
            record.key = key instanceof String text ? Text.key(text) : null;
            keyFound |= record.isKeyed;
            if (record.key != null && !keyHadAValue) {
                keyHadAValue = true;
            }
        }
        Map<String, ItemProperty> wanted = rule.attributeProperties();
        if (record.extras().attributes.size() < wanted.size()) {
            Map<String, String> attributes = new LinkedHashMap<>(record.extras().attributes);
            wanted.forEach((name, property) -> {
                Object value = attributes.containsKey(name) ? null : text(property, form, "attribute '" + name + "'");
                if (value != ItemProperty.ABSENT) {
                    attributesFound.add(name);
                }
                if (value instanceof String text) {
                    attributes.put(name, step.redactor().value(name, text));
                }
            });
            record.extrasToChange().attributes = attributes;
        }
    }

    /** Called after a write. It reads the item again, since the write may have given it a generated id as its key. */
    void written(TrackedRecord record, Object form, boolean classify) {
        if (sample.isEmpty()) {
            sample = List.of(record.input == null ? form : record.input, form);
        }
        describe(record, form);
        if (record.operation == null && classify) {
            record.operation = operationOf(record, form);
        }
    }

    /** Returns the row to log, or null for a record that is only counted. */
    @Nullable
    RecordRow row(TrackedRecord record, Outcome outcome, @Nullable Rejection why, long endedAtMs) {
        RecordInput kept = record.extras().kept;
        boolean needsRow =
                outcome == Outcome.REJECTED || outcome == Outcome.LOST || (kept != null && outcome.isFailure());
        String repairOf = record.extras().repairOf;
        if (!record.isKeyed && !needsRow && repairOf == null) {
            return null;
        }
        RecordRow reported = record.extras().reported;
        Map<String, String> attributes = record.extras().attributes;
        if (reported != null && !reported.attributes().isEmpty()) {
            attributes = new LinkedHashMap<>(attributes);
            attributes.putAll(reported.attributes());
        }
        if (repairOf != null) {
            // This attribute comes first, so that it survives when the attributes are cut to their limit.
            Map<String, String> marked = new LinkedHashMap<>(Map.of(RowMarks.REPAIR_OF, repairOf));
            attributes.forEach(marked::putIfAbsent);
            attributes = marked;
        }
        return new RecordRow(
                record.position,
                record.key,
                outcome,
                why,
                attributes,
                record.readAtMs,
                Math.max(record.readAtMs, endedAtMs),
                record.origin,
                record.input == null || record.input.getClass() == firstType
                        ? step.usualKind()
                        : kindOf(record.input.getClass()),
                kept);
    }

    private String kindOf(Class<?> type) {
        return rule.givenKind() == null ? ItemKinds.of(type).orElseGet(step::kindWithoutItem) : rule.givenKind();
    }

    @Nullable
    Rejection reasonOf(TrackedRecord record) {
        TrackedRecord.Failure failure = record.extras().failure;
        return failure == null ? null : step.redactor().rejection(failure.phase(), failure.error());
    }

    @Nullable
    Rejection reasonOf(TransactionOutcome judgement) {
        SQLException error = judgement.error();
        if (error == null) {
            return judgement.remark();
        }
        if (error != lastError) {
            lastError = error;
            lastRejection = step.redactor().rejection(Phase.WRITE, error);
        }
        return lastRejection;
    }

    /**
     * Warns of a key or attribute that the items do not have. It needs an item that was written, since the property may
     * exist only on the processor's output.
     */
    void warnOfMissingProperties() {
        if (sample.isEmpty()) {
            return;
        }
        String items = sample.stream()
                .map(form -> form.getClass().getName())
                .distinct()
                .collect(Collectors.joining(", then ", "items (", ")"));
        String key = "The record key is " + Objects.requireNonNullElse(rule.keyName(), "the member marked @RecordKey");
        if (!keyFound && rule.keyName() != null) {
            step.warnOnce(
                    "no key",
                    key + ", which its " + items + " do not have." + PropertyHints.of(rule.keyParts(), sample)
                            + " Its rejects are logged by position, and its other records are only counted.");
        } else if (keyFound && !keyHadAValue) {
            // This is also the topic of the warning for a key getter that threw, so only one of the two is logged.
            step.warnOnce(
                    "key",
                    key + ", which was null for all its " + items + ", so its records are logged without a key.");
        }
        List<String> missing = rule.attributeProperties().keySet().stream()
                .filter(name -> !attributesFound.contains(name))
                .toList();
        if (keyFound && !missing.isEmpty()) {
            step.warnOnce(
                    "no attribute",
                    "Its " + items + " lack the attributes " + missing + "." + PropertyHints.of(missing, sample));
        }
    }

    private @Nullable Operation operationOf(TrackedRecord record, Object form) {
        try {
            Operation operation = rule.classify(form);
            return operation == null && record.input != null && record.input != form
                    ? rule.classify(record.input)
                    : operation;
        } catch (RuntimeException | Error e) {
            warnOfThrow("operation", e);
            return null;
        }
    }

    /** The value as text, null, or {@link ItemProperty#ABSENT}. */
    private @Nullable Object text(ItemProperty property, Object form, String what) {
        try {
            Object value = property.read(form);
            return value == null || value == ItemProperty.ABSENT ? value : Text.of(value);
        } catch (RuntimeException | Error e) {
            warnOfThrow(what, e);
            return null;
        }
    }

    private void warnOfThrow(String what, Throwable thrown) {
        if (!step.hasWarned(what)) {
            step.warnOnce(
                    what,
                    "Reading an item's " + what + " threw, so records are logged without it: "
                            + step.redactor().rootCause(thrown));
        }
    }
}
