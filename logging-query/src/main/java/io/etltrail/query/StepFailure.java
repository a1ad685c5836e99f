package io.etltrail.query;

import java.util.List;

/** An error, and the steps in which it arose. Enclosing steps that only passed it on are left out. */
public record StepFailure(String error, List<StepInfo> steps) {}
