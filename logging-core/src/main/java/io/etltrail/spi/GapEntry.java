package io.etltrail.spi;

/** A part of the journal could not be read here, so the log of each run that was open in it is incomplete. */
public record GapEntry(String reason) implements Entry {}
