package io.etltrail.spi;

import java.util.List;

/** The final outcomes of some records of one step. */
public record RecordsEntry(Source source, List<RecordRow> rows) implements Entry {}
