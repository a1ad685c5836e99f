package io.etltrail.boot;

import io.etltrail.Operation;
import io.etltrail.RecordSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How records are logged.
 *
 * @param key Property of the items that is their business key, or the parts of a composite key.
 * @param kind What the key identifies, such as order. By default the simple name of the class that was read.
 * @param attributes Properties of the items to keep with each outcome.
 * @param totals Numeric properties of the items to sum by outcome, exactly.
 * @param operation What every write does, where that cannot be worked out.
 * @param failuresOnly Whether written and filtered records are only counted.
 * @param transactional Whether a writer whose SQL cannot be watched rolls back with the step. By default this is
 *     inferred from the writer's type and statements.
 * @param keepFailed Whether the store keeps the input of failed records, unmasked.
 */
record RecordProperties(
        @Nullable List<String> key,
        @Nullable String kind,
        @Nullable List<String> attributes,
        @Nullable List<String> totals,
        @Nullable Operation operation,
        @Nullable Boolean failuresOnly,
        @Nullable Boolean transactional,
        @Nullable Boolean keepFailed) {

    void applyTo(RecordSettings settings) {
        if (key != null && key.stream().anyMatch(EtlTrailProperties::isSet)) {
            settings.key(String.join(",", key));
        }
        if (kind != null && EtlTrailProperties.isSet(kind)) {
            settings.kind(kind);
        }
        if (attributes != null) {
            settings.attributes(EtlTrailProperties.names(attributes));
        }
        if (totals != null) {
            settings.totals(EtlTrailProperties.names(totals));
        }
        if (operation != null) {
            settings.operation(operation);
        }
        if (failuresOnly != null) {
            settings.failuresOnly(failuresOnly);
        }
        if (keepFailed != null) {
            settings.keepFailed(keepFailed);
        }
        if (transactional != null) {
            settings.transactional(transactional);
        }
    }
}
