package io.etltrail.query;

import io.etltrail.EtlTrailException;
import org.jspecify.annotations.Nullable;

/** The store cannot be read: it is down or missing, refuses the login, or has another schema version. */
public final class StoreUnavailableException extends EtlTrailException {
    private static final long serialVersionUID = 1L;

    public StoreUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
