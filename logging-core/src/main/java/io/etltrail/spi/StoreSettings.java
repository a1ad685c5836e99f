package io.etltrail.spi;

import io.etltrail.SchemaMode;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where the store is.
 *
 * @param url null for the embedded store in the home
 * @param schema null for the connection's default
 */
public record StoreSettings(
        Path home,
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        @Nullable String schema,
        SchemaMode schemaMode) {

    @Override
    public String toString() {
        return "StoreSettings[home=" + home + "]"; // The URL may hold a password too.
    }
}
