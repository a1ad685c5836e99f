package io.etltrail;

/** The body of a run or a step. What it throws reaches the caller unchanged. */
@FunctionalInterface
public interface Work<S extends Scope, E extends Exception> {

    void in(S scope) throws E;
}
