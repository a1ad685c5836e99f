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

    /** Checks the settings without any contact. */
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

    /** An open SQLite file would still be read after it has been replaced, and a data source has its own pool. */
    boolean isWorthKeepingConnections() {
        return endpoint instanceof ServerEndpoint;
    }

    /** Tells whether a standing connection is open. A SQLite file is watched for as long as it is. */
    public void watch(boolean connected) {
        endpoint.watch(connected);
    }

    /** How often the watched file was found deleted or replaced. */
    public int timesReplaced() {
        return endpoint.timesReplaced();
    }

    /** A session on a schema that has been checked. */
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

    /** Starts what an upgrade has left to do in the background, if anything. */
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

    /** Does one piece of work at a time, on a connection of its own, and throws if the database fails. */
    public synchronized <T extends @Nullable Object> T call(Access access, Function<Session, T> work) {
        return callBeside(access, work);
    }

    /** As {@link #call}, for work that is safe to repeat after a deadlock. */
    public <T extends @Nullable Object> T callRepeatable(Access access, Function<Session, T> work) {
        return call(access, session -> Deadlocks.retrying(session, work));
    }

    /** As {@link #call}, for long work that other calls must not wait for. */
    public <T extends @Nullable Object> T callBeside(Access access, Function<Session, T> work) {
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
