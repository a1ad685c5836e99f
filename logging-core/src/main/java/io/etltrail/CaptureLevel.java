package io.etltrail;

/** The lowest level at which lines of application logging are stored as events of their step. */
public enum CaptureLevel {
    OFF,
    ERROR,
    WARN,
    INFO,
    DEBUG;

    /** Whether this threshold keeps a line of the given level. */
    public boolean includes(CaptureLevel line) {
        return line != OFF && line.compareTo(this) <= 0;
    }
}
