package io.etltrail.jdbc.internal.ssis;

import io.etltrail.EtlTrailException;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import io.etltrail.spi.StoreSettings;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The type {@code sysssislog}: events in the table of SSIS, for reports that already read it. */
public final class SsisLogType implements LogType {

    @Override
    public String name() {
        return "sysssislog";
    }

    @Override
    public Set<String> settings() {
        return Set.of("url", "username", "password", "schema");
    }

    @Override
    public LogProvider create(LogSettings settings) {
        StoreSettings target = target(settings);
        try {
            return new SsisLog(new Database(target), target.schemaMode());
        } catch (EtlTrailException e) {
            throw new EtlTrailException("The log '" + settings.name() + "' has a wrong setting. " + e.getMessage(), e);
        }
    }

    private static StoreSettings target(LogSettings settings) {
        StoreSettings store = settings.store();
        String url = given(settings, "url", null);
        String username = given(settings, "username", url == null ? store.username() : null);
        // The journal stores no passwords, so a replay has only the store's. That is used only for the same user.
        boolean sameUser = username == null ? url == null : username.equals(store.username());
        return new StoreSettings(
                store.home(),
                url == null ? store.url() : url,
                username,
                settings.values().getOrDefault("password", sameUser ? store.password() : null),
                given(settings, "schema", url == null ? store.schema() : null),
                store.schemaMode(),
                url == null ? store.dataSource() : null);
    }

    private static @Nullable String given(LogSettings settings, String name, @Nullable String otherwise) {
        String value = settings.values().getOrDefault(name, "");
        return value.isBlank() ? otherwise : value.strip();
    }
}
