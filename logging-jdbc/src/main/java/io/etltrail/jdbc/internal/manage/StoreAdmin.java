package io.etltrail.jdbc.internal.manage;

import io.etltrail.EtlTrailException;
import io.etltrail.Retention;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.delivery.Replay;
import io.etltrail.internal.setup.LogFactory;
import io.etltrail.jdbc.internal.adf.AdfLayout;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Database.Access;
import io.etltrail.jdbc.internal.sql.DbaScript;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Identifiers;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.jdbc.internal.ssis.SsisLayout;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.spi.StoreSettings;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * What an operator does to a store. Each call has a connection of its own, and throws {@link EtlTrailException} if the
 * database fails.
 */
public final class StoreAdmin {

    public static final int SCHEMA_VERSION = Schema.VERSION;

    private final StoreSettings settings;
    private final Database database;

    /** Checks the settings, without connecting. */
    public StoreAdmin(StoreSettings settings) {
        this.settings = settings;
        database = new Database(settings);
    }

    /**
     * What a script for a DBA is to contain.
     *
     * @param fromVersion the version to upgrade from, or 0 for a new store
     * @param user who gets the grants
     * @param adfSettings the settings of the ADF log whose table is wanted too, or null
     */
    public record Script(
            Dialect dialect,
            @Nullable String schema,
            int fromVersion,
            String user,
            @Nullable Map<String, String> adfSettings,
            boolean sysssislog) {}

    /** The DDL and the least grants. It needs no store. */
    public static String schemaScript(Script wanted) {
        checkUser(wanted.user());
        Database.checkSchema(wanted.schema());
        Sql sql = new Sql(wanted.dialect(), wanted.schema());
        DbaScript script = new DbaScript(sql, wanted.fromVersion());
        if (wanted.adfSettings() != null) {
            script.add(AdfLayout.TABLE, AdfLayout.of(wanted.adfSettings()).ddl(sql))
                    .addProcedure(AdfLayout.PROCEDURE);
        }
        if (wanted.sysssislog()) {
            script.add(SsisLayout.TABLE, SsisLayout.ddl(sql))
                    .add(SsisLayout.RUNS, List.of())
                    .addProcedure(SsisLayout.PROCEDURE);
        }
        return script.text(wanted.user());
    }

    public String destination() {
        return database.destination();
    }

    /** Connects to the server to find out its dialect. */
    public Dialect dialect() {
        try (Session session = database.connect(Access.READ)) {
            return session.dialect();
        }
    }

    /** Makes or upgrades the tables, and returns the grants that the user needs on what an upgrade has added. */
    public List<String> applySchema(String user) {
        checkUser(user);
        int before = schemaVersion();
        return database.call(Access.LOG, session -> {
            new Schema(session, destination()).finishUpgrade();
            return before == 0 || before >= SCHEMA_VERSION
                    ? List.of()
                    : new DbaScript(session.sql(), before).grants(user);
        });
    }

    /** Deletes what is too old, and reports the total so far after each transaction. */
    public Purge.Total purge(Retention retention, boolean alsoSqlRows, boolean dryRun, Consumer<Purge.Total> progress) {
        return database.call(access(dryRun), session -> {
            Purge purge = new Purge(session, retention, alsoSqlRows, total -> {
                progress.accept(total);
                return true;
            });
            return dryRun ? purge.dryRun() : purge.run();
        });
    }

    /** Closes a dead run and its open steps. */
    public void abandon(int masterId) {
        database.call(Access.MANAGE, session -> {
            new ManualChanges(session).abandon(masterId, Jvm.OPERATOR);
            return true;
        });
    }

    /** Makes a watermark that is carried over from another store. The value is a Long, Instant or LocalDateTime. */
    public void createWatermark(String name, Object value) {
        watermarks().create(name, value.getClass().getSimpleName(), value.toString());
    }

    /** Sets a watermark to a value of its kind, unless a run has moved it from the value that the operator saw. */
    public void resetWatermark(String name, String seen, String value) {
        watermarks().reset(name, seen, value, Jvm.OPERATOR);
    }

    /** Sends again the rows that the database has set aside, with a result for each log that has any. */
    public List<Replay.Result> resendRefusedRows() {
        return database.call(Access.READ, RefusedRows::byLog).stream()
                .map(this::resend)
                .toList();
    }

    private Replay.Result resend(RefusedRows refused) {
        try (DatabaseLog log =
                (DatabaseLog) LogFactory.again(refused.log(), refused.log(), refused.settings(), settings)) {
            long sent = log.resend();
            long left = refused.count() - sent;
            return new Replay.Result(
                    "rows set aside",
                    refused.log(),
                    log.destination(),
                    left > 0 ? Replay.Ending.FAILED : Replay.Ending.DELIVERED,
                    sent,
                    left > 0 ? "The database still refuses " + left + ". 'etltrail doctor' says why." : null);
        }
    }

    private JdbcWatermarks watermarks() {
        return new JdbcWatermarks(database, Access.MANAGE);
    }

    private int schemaVersion() {
        try (Session session = database.connect(Access.LOG)) {
            return new Schema(session, destination()).version();
        } catch (DataAccessException e) {
            return 0; // The migration meets the same fault, and reports it.
        }
    }

    private static Access access(boolean dryRun) {
        return dryRun ? Access.READ : Access.MANAGE;
    }

    private static void checkUser(String user) {
        if (!Identifiers.isPlain(user)) {
            throw new EtlTrailException(
                    "--user must be letters, digits and underscores. Edit the script for any other name.");
        }
    }
}
