package io.etltrail.spi;

import io.etltrail.SchemaMode;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where the store is.
 *
 * @param url null for the embedded store in the home, and {@code datasource:NAME} for a store behind a data source
 * @param schema null for the connection's default
 * @param dataSource that data source, or null in a process that does not have it
 */
public record StoreSettings(
        Path home,
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        @Nullable String schema,
        SchemaMode schemaMode,
        @Nullable DataSource dataSource) {

    /** What the {@link #url} of a store behind a data source starts with. */
    public static final String DATA_SOURCE = "datasource:";

    public StoreSettings(
            Path home,
            @Nullable String url,
            @Nullable String username,
            @Nullable String password,
            @Nullable String schema,
            SchemaMode schemaMode) {
        this(home, url, username, password, schema, schemaMode, null);
    }

    /**
     * The embedded store of a home. With null that is {@code ETLTRAIL_HOME}, or {@code .etltrail} in the working
     * folder.
     */
    public static StoreSettings embedded(@Nullable Path home) {
        String variable = System.getenv("ETLTRAIL_HOME");
        Path folder = home != null ? home : Path.of(variable == null || variable.isBlank() ? ".etltrail" : variable);
        return new StoreSettings(folder.toAbsolutePath().normalize(), null, null, null, null, SchemaMode.CREATE);
    }

    public StoreSettings inSchema(@Nullable String name) {
        return new StoreSettings(home, url, username, password, name, schemaMode, dataSource);
    }

    @Override
    public String toString() {
        return "StoreSettings[home=" + home + "]"; // The URL may hold a password too.
    }
}
