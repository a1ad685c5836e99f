package io.etltrail.spi;

/** Something that was logged. Each entry stands alone: a provider needs no earlier one to understand it. */
public sealed interface Entry permits RunEntry, StepEntry, RecordsEntry, EventEntry, GapEntry {}
