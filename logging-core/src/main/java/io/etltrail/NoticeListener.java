package io.etltrail;

/** Receives notices in application code, on a background thread. Spring Boot registers every bean of this type. */
@FunctionalInterface
public interface NoticeListener {
    /** Handles one notice. If this throws or takes over 30 seconds, it is called with the same notice again later. */
    void onNotice(Notice notice) throws Exception;
}
