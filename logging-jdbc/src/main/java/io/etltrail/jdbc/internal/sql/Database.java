package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.SchemaMode;
import io.etltrail.internal.SqliteUrl;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.spi.StoreSettings;
import java.io.IOException;
import java.sql.SQLException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Opens sessions on the store. Their connections are the log's own, and all have timeouts. */
public final class Database {

    /** What a session may do to the schema and the data. */
    public enum Access {
        /** Makes the store if the schema mode allows it. */
        LOG,
        /** Changes a store that exists. */
        MANAGE,
        READ
    }

    private final StoreSettings settings;
    private final Endpoint endpoint;

    /** Checks the settings, without connecting. */
    public Database(StoreSettings settings) {
        this.settings = settings;
        checkSchema(settings.schema());
        String url = settings.url();
        if (url == null || url.startsWith(SqliteUrl.SCHEME)) {
            endpoint = new SqliteFile(settings);
        } else if (url.startsWith(StoreSettings.DATA_SOURCE)) {
            endpoint = new DataSourceEndpoint(url, settings.dataSource());
        } else {
            endpoint = new ServerEndpoint(url, settings);
        }
    }

    public static void checkSchema(@Nullable String schema) {
        if (schema != null && !Identifiers.isPlain(schema)) {
            throw new EtlTrailException(
                    "The schema '" + schema + "' must be letters, digits and underscores, and not start with a digit.");
        }
    }

    /** The host, database and schema. */
    public String destination() {
        return settings.schema() == null ? endpoint.name() : endpoint.name() + " schema " + settings.schema();
    }

    /**
     * Whether a reader should keep idle connections. It should not for SQLite, where they would keep reading a file
     * that has been replaced, nor for a data source, which has its own pool.
     */
    boolean isWorthKeepingConnections() {
        return endpoint instanceof ServerEndpoint;
    }

    /**
     * Reports that the log's standing connection was opened or closed. While it is open, a SQLite file is watched for
     * replacement.
     */
    public void watch(boolean connected) {
        endpoint.watch(connected);
    }

    /** How often the watched file was found deleted or replaced. */
    public int timesReplaced() {
        return endpoint.timesReplaced();
    }

    /** Connects, and checks the schema or creates it. */
    public Session open(Access access) {
        Session session = connect(access);
        try {
            prepare(session, access);
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    public void prepare(Session session, Access access) {
        new Schema(session, destination()).prepare(access, settings.schemaMode());
        if (access == Access.LOG) {
            session.useServerZone();
        }
        if (access != Access.READ && settings.schemaMode() == SchemaMode.CREATE) {
            session.allowSchemaChanges();
        }
    }

    /** Starts the part of a schema upgrade that runs in the background, if it is still due. */
    public void finishUpgrade(Session session) {
        if (session.mayChangeSchema() && KeyIndexUpgrade.isDue(session)) {
            KeyIndexUpgrade.start(() -> connect(Access.LOG));
        }
    }

    public Session connect(Access access) {
        try {
            return Session.on(endpoint.connect(access), settings.schema()).configured(endpoint.lendsConnections());
        } catch (SQLException | IOException e) {
            throw new EtlTrailException("Cannot connect to " + destination() + ": " + Redactor.PLAIN.rootCause(e), e);
        }
    }

    /** Runs work on a new connection, and throws if the database fails. Calls run one at a time. */
    public synchronized <T extends @Nullable Object> T call(Access access, Function<Session, T> work) {
        return callConcurrently(access, work);
    }

    /** Like {@link #call}, but repeats the work after a deadlock. The work must be safe to repeat. */
    public <T extends @Nullable Object> T callRepeatable(Access access, Function<Session, T> work) {
        return call(access, session -> Deadlocks.retrying(session, work));
    }

    /** Like {@link #call}, but runs concurrently with other calls. Use it for long work that they must not wait for. */
    public <T extends @Nullable Object> T callConcurrently(Access access, Function<Session, T> work) {
        try (Session session = open(access)) {
            return work.apply(session);
        } catch (DataAccessException e) {
            throw failure(destination(), e);
        }
    }

    static EtlTrailException failure(String destination, DataAccessException e) {
        return new EtlTrailException("The store (" + destination + ") failed: " + Redactor.PLAIN.rootCause(e), e);
    }
}
