package io.etltrail.boot;

import io.etltrail.query.JobHealth;
import io.etltrail.query.LogReader;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.StoreUnavailableException;
import io.etltrail.query.internal.format.Field;
import io.etltrail.query.internal.format.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/**
 * Shows the state of the jobs, with the fields that {@code etltrail check} and {@code etltrail runs} print. Those
 * include parameters and errors, so access is off by default, even when all endpoints are exposed.
 */
@WebEndpoint(id = "etltrail", defaultAccess = Access.NONE)
class EtlTrailEndpoint {
    private final LogReader log;

    EtlTrailEndpoint(LogReader log) {
        this.log = log;
    }

    @ReadOperation
    public WebEndpointResponse<Map<String, ?>> jobs() {
        return answer(() -> {
            List<JobHealth> jobs = log.healthOfAll(null);
            return Map.of(
                    "ok", jobs.stream().allMatch(JobHealth::isOk),
                    "jobs", jobs.stream().map(job -> row(Fields.HEALTH, job)).toList());
        });
    }

    @ReadOperation
    public WebEndpointResponse<Map<String, ?>> job(@Selector String job) {
        return answer(() -> {
            JobHealth health = log.health(job);
            Map<String, @Nullable Object> fields = row(Fields.HEALTH, health);
            fields.put(
                    "recent_runs",
                    health.recent().stream()
                            .map(each -> row(Fields.RUN, each.run()))
                            .toList());
            return fields;
        });
    }

    private static WebEndpointResponse<Map<String, ?>> answer(Supplier<Map<String, ?>> question) {
        try {
            return new WebEndpointResponse<>(question.get());
        } catch (NotFoundException e) {
            return refusal(WebEndpointResponse.STATUS_NOT_FOUND, e);
        } catch (StoreUnavailableException e) {
            return refusal(WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE, e);
        }
    }

    private static WebEndpointResponse<Map<String, ?>> refusal(int status, RuntimeException e) {
        return new WebEndpointResponse<>(Map.of("reason", String.valueOf(e.getMessage())), status);
    }

    /** Converts times to strings, so that their format does not depend on the application's JSON mapper. */
    private static <T> Map<String, @Nullable Object> row(List<Field<T>> fields, T row) {
        Map<String, @Nullable Object> values = Field.valuesOf(fields, row);
        values.replaceAll(
                (name, value) -> value instanceof Instant || value instanceof Duration ? value.toString() : value);
        return values;
    }
}
