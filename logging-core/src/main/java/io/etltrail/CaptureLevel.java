package io.etltrail;

/** The level from which the lines of the application's own logging are kept as events of their step. */
public enum CaptureLevel {
    OFF,
    ERROR,
    WARN,
    INFO,
    DEBUG;

    /** Whether a line of that level is kept. */
    public boolean includes(CaptureLevel line) {
        return line != OFF && line.compareTo(this) <= 0;
    }
}
