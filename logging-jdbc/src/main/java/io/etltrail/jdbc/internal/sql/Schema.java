package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.SchemaMode;
import io.etltrail.internal.policy.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.springframework.dao.DataAccessException;

/** Checks the store's tables, and makes or migrates them, safely when several jobs start at once. */
public final class Schema {

    public static final int VERSION = 2;

    private static final String SQLITE_BUSY = "5";

    private final Session session;
    private final String destination;

    public Schema(Session session, String destination) {
        this.session = session;
        this.destination = destination;
    }

    /**
     * Returns a failed record's slot, which follows the detail id in the record table's primary key. Only failures have
     * negative slots, and they are in input order.
     */
    public static long slotOfFailure(long position) {
        return position - 1_000_000_000_000_000L;
    }

    /**
     * The statements that take a store from one version to another. An empty database has version 0. MySQL and MariaDB
     * commit each statement by itself, and repeat a version's statements after a kill. So each statement makes one
     * object, and either is harmless to repeat or fails with one of the dialect's {@code existsCodes}.
     */
    static List<String> migration(Sql sql, int from, int to) {
        List<String> statements = new ArrayList<>();
        if (from == 0 && !sql.expand("${schema}").isEmpty()) {
            statements.add(sql.expand("${createSchema}"));
        }
        for (int version = from + 1; version <= to; version++) {
            String prefix = "v" + version;
            statements.addAll(sql.dialectScript(prefix + "-", "-before"));
            statements.addAll(sql.script(prefix));
            statements.addAll(sql.dialectScript(prefix + "-", "-after"));
            statements.add(sql.expand(
                    version == 1
                            ? "INSERT INTO ${s}etl_schema (schema_version, server_zone) VALUES (1, ${serverZone})"
                            : "UPDATE ${s}etl_schema SET schema_version = " + version));
        }
        return statements;
    }

    void prepare(Database.Access access, SchemaMode mode) {
        boolean writesLog = access == Database.Access.LOG;
        if (session.dialect() == Dialect.SQLITE && writesLog) {
            switchToWal();
        } else if (session.dialect() == Dialect.SQLITE && access == Database.Access.READ) {
            session.execute("PRAGMA query_only = 1");
        }
        int version = version();
        if (version < VERSION && writesLog && mode == SchemaMode.CREATE) {
            migrate(version);
            version = version();
        }
        requireCurrent(version);
        if (writesLog) {
            session.execute("${onReady}");
        }
    }

    void requireCurrent() {
        requireCurrent(version());
    }

    private void requireCurrent(int version) {
        if (version != VERSION) {
            throw new EtlTrailException(mismatch(version));
        }
    }

    private void migrate(int found) {
        try {
            // Another process may have done it while this one waited for the lock.
            underLock(() -> migration(session.sql(), version(), VERSION).forEach(this::apply));
            if (found == 0) {
                finishUpgrade();
            }
        } catch (DataAccessException e) {
            if (found == 0) {
                throw e;
            }
            // The error is not attached as the cause, because reports show only the root cause and would lose this
            // advice.
            EtlTrailException failure = new EtlTrailException(describeVersion(found) + " The upgrade failed: "
                    + Redactor.PLAIN.rootCause(e) + ". If this user may not change the schema, give a DBA the script"
                    + " that " + scriptCommand(found) + " prints.");
            failure.addSuppressed(e);
            throw failure;
        }
    }

    /** Runs the part of an upgrade that a job would leave to the background, and waits for it however long it takes. */
    public void finishUpgrade() {
        KeyIndexUpgrade.run(session);
    }

    /** Whether the background part of an upgrade is still to be done. */
    public boolean isUpgradeUnfinished() {
        return KeyIndexUpgrade.isDue(session);
    }

    /** What an operator does to get a store of the current version. */
    public String remedy() {
        return remedy(version());
    }

    /** Creates the tables or procedures of an additional log, if {@code missing} says that they do not exist. */
    public void createIf(BooleanSupplier missing, SchemaMode mode, String what, List<String> statements) {
        if (!missing.getAsBoolean()) {
            return;
        }
        if (mode == SchemaMode.VALIDATE) {
            throw new EtlTrailException(what + " is missing from " + destination + ", and the schema mode is validate."
                    + " A job in the schema mode create makes it; " + scriptCommand(0) + " prints the DDL for a DBA.");
        }
        underLock(() -> {
            if (missing.getAsBoolean()) {
                statements.forEach(this::apply);
            }
        });
    }

    private void underLock(Runnable change) {
        session.transaction(() -> {
            if (session.number("${lock}").orElse(0L) != 1) {
                throw new EtlTrailException("Another process is still migrating " + destination + ".");
            }
            change.run();
        });
        session.execute("${unlock}");
    }

    /** The version that the store has now. An empty database has version 0. */
    public int version() {
        return session.exists("etl_schema")
                ? session.number("SELECT MAX(schema_version) FROM ${s}etl_schema")
                        .orElse(0L)
                        .intValue()
                : 0;
    }

    private void apply(String statement) {
        try {
            session.execute(statement);
        } catch (DataAccessException e) {
            if (!session.failedWith("${existsCodes}", e)) {
                throw e;
            }
        }
    }

    /**
     * Switches to write-ahead logging, with retries. When several processes do so on a new file at once, SQLite refuses
     * some of them without waiting.
     */
    private void switchToWal() {
        for (int attempt = 1; ; attempt++) {
            try {
                session.execute("PRAGMA journal_mode = WAL");
                return;
            } catch (DataAccessException e) {
                if (!session.failedWith(SQLITE_BUSY, e) || attempt == 20) {
                    throw e;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
        }
    }

    private String mismatch(int version) {
        return (version == 0 ? "There is no log in " + destination + "." : describeVersion(version)) + " "
                + remedy(version);
    }

    private String describeVersion(int version) {
        return "The schema in " + destination + " has version " + version + ", and this EtlTrail works with version "
                + VERSION + ".";
    }

    private String remedy(int version) {
        if (version > VERSION) {
            return "Upgrade EtlTrail.";
        }
        return "To " + (version == 0 ? "make" : "upgrade") + " it, start a job in the schema mode create, or run"
                + " 'etltrail schema --apply' with this store's --home or --url, or give a DBA the script that "
                + scriptCommand(version) + " prints.";
    }

    private String scriptCommand(int from) {
        String schema = session.expand("${schema}");
        return "'etltrail schema --dialect " + session.dialect().id() + (schema.isEmpty() ? "" : " --schema " + schema)
                + (from == 0 ? "" : " --from " + from) + "'";
    }
}
