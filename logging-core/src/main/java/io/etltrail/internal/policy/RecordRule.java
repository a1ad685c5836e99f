package io.etltrail.internal.policy;

import io.etltrail.EtlTrailException;
import io.etltrail.Operation;
import io.etltrail.RecordSettings;
import io.etltrail.internal.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The record settings of one level, or those that apply to one step after all levels are merged. */
public final class RecordRule implements RecordSettings {

    private @Nullable ItemProperty key;
    private @Nullable String keyName;
    private @Nullable String keyPath;
    private @Nullable String kind;
    private @Nullable Map<String, ItemProperty> attributes;
    private @Nullable Map<String, ItemProperty> totals;
    private @Nullable ItemProperty operation;
    private @Nullable Operation declaredOperation;
    private @Nullable Boolean failuresOnly;
    private @Nullable Boolean transactional;
    private @Nullable Boolean keepFailed;

    @Override
    public RecordSettings key(String property) {
        List<String> parts = partsOf(property);
        keyName = (parts.size() == 1 ? "the property '" : "the composite '") + property.strip() + "'";
        key = ItemProperty.joined(parts.stream().map(RecordRule::named).toList());
        keyPath = property.strip();
        return this;
    }

    @Override
    public <T> RecordSettings key(Class<T> type, Function<? super T, ? extends @Nullable Object> function) {
        keyName = "the type " + type.getName();
        key = ItemProperty.of(type, function);
        keyPath = null;
        return this;
    }

    @Override
    public RecordSettings kind(String name) {
        if (name.isBlank()) {
            throw new EtlTrailException("A record kind needs a name, such as order.");
        }
        kind = Text.key(name.strip());
        return this;
    }

    @Override
    public RecordSettings attributes(String... properties) {
        attributes = byName(properties);
        return this;
    }

    @Override
    public RecordSettings totals(String... properties) {
        totals = byName(properties);
        return this;
    }

    @Override
    public RecordSettings operation(Operation declared) {
        declaredOperation = declared;
        operation = item -> declared;
        return this;
    }

    @Override
    public <T> RecordSettings operation(Class<T> type, Function<? super T, @Nullable Operation> classifier) {
        declaredOperation = null;
        operation = ItemProperty.of(type, classifier);
        return this;
    }

    @Override
    public RecordSettings failuresOnly(boolean only) {
        failuresOnly = only;
        return this;
    }

    @Override
    public RecordSettings transactional(boolean rollsBack) {
        transactional = rollsBack;
        return this;
    }

    @Override
    public RecordSettings keepFailed(boolean keep) {
        keepFailed = keep;
        return this;
    }

    // These return what was set at this level. Null means that the setting is inherited.

    public @Nullable Boolean givenKeepFailed() {
        return keepFailed;
    }

    /** Returns the key's property path, or null if the key is not set or is a function. */
    public @Nullable String givenKey() {
        return keyPath;
    }

    public @Nullable String givenKind() {
        return kind;
    }

    public @Nullable Set<String> givenAttributes() {
        return attributes == null ? null : attributes.keySet();
    }

    public @Nullable Set<String> givenTotals() {
        return totals == null ? null : totals.keySet();
    }

    public @Nullable Boolean givenFailuresOnly() {
        return failuresOnly;
    }

    public @Nullable Boolean givenTransactional() {
        return transactional;
    }

    public boolean hasClassifier() {
        return operation != null && declaredOperation == null;
    }

    public ItemProperty keyProperty() {
        return key == null ? ItemProperty.ANNOTATED : key;
    }

    /** Describes the key for a warning, such as "the property 'sku'". Null if no key is set. */
    public @Nullable String keyName() {
        return keyName;
    }

    /** The properties that make up the key. There are none for a function or an annotation. */
    public List<String> keyParts() {
        return keyPath == null ? List.of() : partsOf(keyPath);
    }

    public Map<String, ItemProperty> attributeProperties() {
        return attributes == null ? Map.of() : attributes;
    }

    public Map<String, ItemProperty> totalProperties() {
        return totals == null ? Map.of() : totals;
    }

    public @Nullable Operation declaredOperation() {
        return declaredOperation;
    }

    public @Nullable Operation classify(Object item) {
        return operation != null && operation.read(item) instanceof Operation known ? known : null;
    }

    public boolean keepsFailed() {
        return Boolean.TRUE.equals(keepFailed);
    }

    public boolean isFailuresOnly() {
        return Boolean.TRUE.equals(failuresOnly);
    }

    /** Returns a copy in which an item's {@code @RecordKey} member overrides the key that is set here. */
    RecordRule annotationFirst() {
        RecordRule copy = overriddenBy(this);
        ItemProperty fallback = key;
        if (fallback != null) {
            copy.key = item -> {
                Object annotated = ItemProperty.ANNOTATED.read(item);
                return annotated == ItemProperty.ABSENT ? fallback.read(item) : annotated;
            };
        }
        return copy;
    }

    /** Returns a copy in which the narrower level's settings override these. */
    RecordRule overriddenBy(RecordRule narrower) {
        RecordRule rule = new RecordRule();
        RecordRule keyed = narrower.key != null ? narrower : this;
        rule.key = keyed.key;
        rule.keyName = keyed.keyName;
        rule.keyPath = keyed.keyPath;
        RecordRule classified = narrower.operation != null ? narrower : this;
        rule.operation = classified.operation;
        rule.declaredOperation = classified.declaredOperation;
        rule.kind = narrower.kind != null ? narrower.kind : kind;
        rule.attributes = narrower.attributes != null ? narrower.attributes : attributes;
        rule.keepFailed = narrower.keepFailed != null ? narrower.keepFailed : keepFailed;
        rule.totals = narrower.totals != null ? narrower.totals : totals;
        rule.failuresOnly = narrower.failuresOnly != null ? narrower.failuresOnly : failuresOnly;
        rule.transactional = narrower.transactional != null ? narrower.transactional : transactional;
        return rule;
    }

    private static List<String> partsOf(String key) {
        return List.of(key.strip().split("\\s*,\\s*", -1));
    }

    private static Map<String, ItemProperty> byName(String... properties) {
        Map<String, ItemProperty> named = new LinkedHashMap<>();
        for (String property : properties) {
            named.put(property.strip(), named(property));
        }
        return named;
    }

    private static ItemProperty named(String property) {
        if (property.isBlank()) {
            throw new EtlTrailException("A record key, attribute or total needs the name of a property, such as sku.");
        }
        return ItemProperty.named(property.strip());
    }
}
