package io.etltrail.providers.internal.system;

import io.etltrail.spi.EventEntry;

/** How much an event matters. */
enum Severity {
    ERROR(3),
    WARNING(4),
    INFORMATION(6);

    final int syslogCode;

    Severity(int syslogCode) {
        this.syslogCode = syslogCode;
    }

    static Severity of(EventEntry event) {
        String name = event.event();
        if (name.equalsIgnoreCase(EventEntry.ERROR) || name.equalsIgnoreCase(EventEntry.TASK_FAILED)) {
            return ERROR;
        }
        return name.equalsIgnoreCase(EventEntry.WARNING) ? WARNING : INFORMATION;
    }
}
