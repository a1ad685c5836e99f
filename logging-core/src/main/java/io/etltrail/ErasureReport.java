package io.etltrail;

import java.util.List;

/**
 * What an erasure has removed, or in a dry run would remove.
 *
 * @param kinds the kinds of the records that were found
 * @param records how many record outcomes were deleted, including those set aside because the database refused them
 * @param texts how many events, errors and notes were deleted, or had their mentions of those records blanked
 * @param journalSegments how many journal files were rewritten; a dry run does not search them
 * @param notReached the places where the value may still be, each as a sentence
 */
public record ErasureReport(
        List<String> kinds, long records, long keptInputs, long texts, int journalSegments, List<String> notReached) {}
