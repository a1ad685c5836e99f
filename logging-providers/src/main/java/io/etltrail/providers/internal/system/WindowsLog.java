package io.etltrail.providers.internal.system;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.platform.win32.Advapi32;
import com.sun.jna.platform.win32.WinNT;
import io.etltrail.spi.EventEntry;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** Reports events to the Windows Application log. Only this class needs JNA. */
final class WindowsLog extends ForwardingLog {

    /** Windows refuses an event of more than 61,440 bytes in all. */
    private static final int DATA_BYTES = 8 * 1024;

    private final String source;

    WindowsLog(String source) {
        this.source = source;
    }

    @Override
    public String destination() {
        return "the Windows Application log, source " + source;
    }

    @Override
    void forward(List<EventEntry> events) throws IOException {
        WinNT.HANDLE log = Advapi32.INSTANCE.RegisterEventSource(null, source);
        if (log == null) {
            throw failure();
        }
        try {
            for (EventEntry event : events) {
                report(log, event);
            }
        } finally {
            Advapi32.INSTANCE.DeregisterEventSource(log);
        }
    }

    private static void report(WinNT.HANDLE log, EventEntry event) throws IOException {
        WindowsEvent shown = WindowsEvent.of(event);
        int type = switch (Severity.of(event)) {
            case ERROR -> WinNT.EVENTLOG_ERROR_TYPE;
            case WARNING -> WinNT.EVENTLOG_WARNING_TYPE;
            case INFORMATION -> WinNT.EVENTLOG_INFORMATION_TYPE;
        };
        byte[] data = Objects.requireNonNullElse(event.dataBytes(), new byte[0]);
        int size = Math.min(data.length, DATA_BYTES);
        try (Memory raw = new Memory(size + 1L)) {
            raw.write(0, data, 0, size);
            if (!Advapi32.INSTANCE.ReportEvent(
                    log, type, 0, shown.id(), null, 1, size, new String[] {shown.body()}, size == 0 ? null : raw)) {
                throw failure();
            }
        }
    }

    private static IOException failure() {
        return new IOException("Windows refused the event with error " + Native.getLastError());
    }
}
