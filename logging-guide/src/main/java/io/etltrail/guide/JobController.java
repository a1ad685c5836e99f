package io.etltrail.guide;

import static org.springframework.http.MediaType.APPLICATION_JSON_VALUE;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Runs a job with the parameters in the request's body, and answers with its status. */
@RestController
record JobController(JobOperator operator, List<Job> jobs) {

    /** It takes only JSON, which a form on another site cannot send, so it needs no CSRF token. */
    @PostMapping(path = "/jobs/{name}", consumes = APPLICATION_JSON_VALUE)
    String run(@PathVariable String name, @RequestBody Map<String, String> values) throws Exception {
        Job job = jobs.stream()
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
        JobParametersBuilder parameters = new JobParametersBuilder();
        values.forEach(parameters::addString);
        // Spring Batch completes a job only once for the same parameters, and a repair has none of its own.
        parameters.addString("request", UUID.randomUUID().toString());
        return operator.start(job, parameters.toJobParameters()).getStatus().name();
    }
}
