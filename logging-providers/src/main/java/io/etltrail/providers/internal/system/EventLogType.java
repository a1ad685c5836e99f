package io.etltrail.providers.internal.system;

import io.etltrail.internal.Jvm;
import io.etltrail.providers.internal.SettingsReader;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The type {@code eventlog}: the Application log on Windows, and syslog elsewhere. */
public final class EventLogType implements LogType {

    @Override
    public String name() {
        return "eventlog";
    }

    @Override
    public Set<String> settings() {
        return Stream.concat(SyslogType.SETTINGS.stream(), Stream.of("source")).collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public LogProvider create(LogSettings settings) {
        SettingsReader reader = new SettingsReader(settings);
        if (!Jvm.IS_ON_WINDOWS) {
            return new Syslog(reader);
        }
        reader.requireClass(
                "com.sun.jna.platform.win32.Advapi32", "the dependency net.java.dev.jna:jna-platform on Windows");
        return new WindowsLog(reader.text("source", "EtlTrail"));
    }
}
