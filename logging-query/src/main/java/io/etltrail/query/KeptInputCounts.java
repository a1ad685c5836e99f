package io.etltrail.query;

import java.util.List;

/**
 * How many of a run's failed records have their input in the store. Only the steps that keep inputs are counted.
 *
 * @param reasons why some inputs were not kept. No reason is given for inputs that were erased, or lost when a process
 *     was killed.
 */
public record KeptInputCounts(long kept, long notKept, List<String> reasons) {}
