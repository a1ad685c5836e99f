package io.etltrail;

/** The part of a source that a delta load reads: {@code WHERE changed > from AND changed <= to}. */
public record Window<T>(T from, T to) {}
