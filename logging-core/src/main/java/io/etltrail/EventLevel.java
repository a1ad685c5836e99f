package io.etltrail;

/** Ready selections of events, each with all their properties. */
public enum EventLevel {
    /** OnError and OnTaskFailed. */
    ERRORS,
    /** All but OnProgress and OnVariableValueChanged. */
    BASIC,
    /** Errors, warnings, OnPreExecute, OnPostExecute and OnProgress. */
    PERFORMANCE,
    /** Every event. This is the default. */
    VERBOSE
}
