package io.etltrail.providers.internal.lineage;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes facets, each of which names its producer and the version of its schema. */
final class Facets {
    static final String PRODUCER = "pkg:maven/io.etltrail/logging-providers";
    static final String DEFINITIONS = "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/";

    private Facets() {}

    static Map<String, @Nullable Object> standard(
            String type, String version, Map<String, ? extends @Nullable Object> fields) {
        return of("https://openlineage.io/spec/facets/" + version + "/" + type + ".json#/$defs/" + type, fields);
    }

    /** Makes a custom run facet. It refers to the base schema of run facets, which allows any fields. */
    static Map<String, @Nullable Object> ownOfRun(Map<String, @Nullable Object> fields) {
        return of(DEFINITIONS + "RunFacet", fields);
    }

    private static Map<String, @Nullable Object> of(String schema, Map<String, ? extends @Nullable Object> fields) {
        Map<String, @Nullable Object> facet = new LinkedHashMap<>();
        facet.put("_producer", PRODUCER);
        facet.put("_schemaURL", schema);
        facet.putAll(fields);
        return facet;
    }
}
