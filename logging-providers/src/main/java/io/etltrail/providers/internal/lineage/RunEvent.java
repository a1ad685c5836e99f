package io.etltrail.providers.internal.lineage;

import io.etltrail.Breach;
import io.etltrail.providers.internal.EntryFields;
import io.etltrail.providers.internal.file.JsonLines;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The events of one of our runs or steps, each of which is a run to OpenLineage.
 *
 * @param outcome the fields of our own facet
 * @param datasets null for a run, whose steps have them
 */
record RunEvent(
        String namespace,
        String job,
        Source source,
        State state,
        Map<String, @Nullable Object> outcome,
        @Nullable Datasets datasets) {

    static RunEvent of(String namespace, RunEntry run) {
        return new RunEvent(namespace, run.source().jobName(), run.source(), run.state(), EntryFields.of(run), null);
    }

    /** The partitions of a step are runs of one job, since their number and names vary. */
    static RunEvent of(String namespace, StepEntry step) {
        Source source = step.source();
        Map<String, @Nullable Object> outcome = EntryFields.of(step);
        outcome.remove("sources");
        outcome.put("sources_left_out", step.details().inputs().size() > Datasets.MOST_FILES ? true : null);
        String job = source.jobName() + "." + Objects.requireNonNullElse(step.partitionOf(), source.name());
        return new RunEvent(namespace, job, source, step.state(), outcome, new Datasets(step, namespace));
    }

    byte[] start() throws IOException {
        return JsonLines.of(event("START", state.startedAt(), parentFacet()));
    }

    byte[] bareEnd() throws IOException {
        return JsonLines.of(end(parentFacet()));
    }

    byte[] end() throws IOException {
        Map<String, Object> facets = parentFacet();
        facets.put("etlTrail_outcome", Facets.ownOfRun(outcome));
        String error = state.error();
        if (error != null) {
            Map<String, String> message = Map.of("message", error, "programmingLanguage", "JAVA");
            facets.put("errorMessage", Facets.standard("ErrorMessageRunFacet", "1-0-1", message));
        }
        if (!state.breaches().isEmpty()) {
            Object tests = state.breaches().stream().map(RunEvent::failedTest).toList();
            facets.put("test", Facets.standard("TestRunFacet", "1-0-1", Map.of("tests", tests)));
        }
        Map<String, Object> event = end(facets);
        if (datasets != null) {
            event.put("inputs", datasets.inputs());
            event.put("outputs", datasets.outputs());
        }
        return JsonLines.of(event);
    }

    private Map<String, Object> end(Map<String, Object> facets) {
        String type = switch (state.status()) {
            case SUCCEEDED -> "COMPLETE";
            case FAILED, COMPLETED_WITH_ERRORS -> "FAIL";
            case ABANDONED, STOPPED -> "ABORT";
            case RUNNING, UNRESPONSIVE -> throw new IllegalStateException("It has not ended.");
        };
        return event(type, Objects.requireNonNullElse(state.endedAt(), state.startedAt()), facets);
    }

    private Map<String, Object> event(String type, Instant at, Map<String, Object> facets) {
        Map<String, String> jobType = Map.of(
                "processingType", "BATCH", "integration", "ETLTRAIL", "jobType", datasets == null ? "JOB" : "STEP");
        Object jobFacets = Map.of("jobType", Facets.standard("JobTypeJobFacet", "2-0-4", jobType));
        Map<String, Object> event = new LinkedHashMap<>();
        event.put("eventType", type);
        event.put("eventTime", EntryFields.time(at.toEpochMilli()));
        event.put("producer", Facets.PRODUCER);
        event.put("schemaURL", Facets.DEFINITIONS + "RunEvent");
        event.put("run", Map.of("runId", source.id().toString(), "facets", facets));
        event.put("job", Map.of("namespace", namespace, "name", job, "facets", jobFacets));
        return event;
    }

    /**
     * Only steps get a parent facet. With one on a child job, Marquez would rename that job and create a second run for
     * its steps.
     */
    private Map<String, Object> parentFacet() {
        Map<String, Object> facets = new LinkedHashMap<>();
        if (source.stepId() != null) {
            Map<String, Object> fields = Map.of(
                    "run", Map.of("runId", source.runId().toString()),
                    "job", Map.of("namespace", namespace, "name", source.jobName()));
            facets.put("parent", Facets.standard("ParentRunFacet", "1-2-0", fields));
        }
        return facets;
    }

    private static Map<String, String> failedTest(Breach breach) {
        return Map.of(
                "name", breach.expectation(),
                "status", "fail",
                "description", breach.message(),
                "expected", breach.expected(),
                "actual", breach.actual());
    }
}
