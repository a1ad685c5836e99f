package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.SchemaMode;
import io.etltrail.Watermark;
import io.etltrail.internal.delivery.Replay;
import io.etltrail.internal.setup.HomeAdmin;
import io.etltrail.internal.watch.SqlWatch;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.LogReader;
import io.etltrail.query.RunFilter;
import io.etltrail.spi.StoreSettings;
import io.etltrail.testing.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** A store behind a pool that the application gives it. */
class DataSourceStoreTest extends OnEachDatabase {

    private final HikariDataSource pool = new HikariDataSource();

    @BeforeEach
    void setUpPool() {
        pool.setJdbcUrl(db.url());
        pool.setUsername(db.user());
        pool.setPassword(db.password());
        pool.setMinimumIdle(0);
    }

    @AfterEach
    void closePool() {
        pool.close();
    }

    @Test
    void allGoesThroughItUnwatchedAndOutsideTheJobsTransaction() {
        assumeTrue(product != Product.SQLITE, "it needs a server");
        pool.setAutoCommit(false);
        db.execute("CREATE TABLE target (id int)");
        List<Boolean> watched = new CopyOnWriteArrayList<>();
        DataSource observed = SqlWatch.observe(pool);
        DataSource shared = new DelegatingDataSource(observed) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                watched.add(SqlWatch.isWatched(connection));
                return connection;
            }
        };

        try (EtlTrail trail = Loads.withAllLogs(onDataSource(new TransactionAwareDataSourceProxy(shared)))
                        .open();
                LogReader log = LogReader.open(trail)) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        new TransactionTemplate(new DataSourceTransactionManager(shared))
                                .executeWithoutResult(status -> {
                                    new JdbcTemplate(shared).update("INSERT INTO target VALUES (1)");
                                    step.window(Watermark.of("ids", 0, 0), () -> 5L);
                                    status.setRollbackOnly();
                                });
                        Loads.chunk(step, 3);
                    }));

            assertThat(log.runs(RunFilter.all()).first(9)).hasSize(1);
            assertThat(log.store()).isEqualTo("datasource:log");
        }

        assertThat(watched)
                .as("only the job's own connection")
                .containsOnlyOnce(true)
                .contains(false);
        assertThat(db.number("SELECT COUNT(*) FROM target")).isZero();
        assertThat(db.row("SELECT mark_value FROM etl_watermark")).isEqualTo("5");
        assertThat(db.number("SELECT COUNT(*) FROM ADF_LogsRecording")).isEqualTo(3);
        assertThat(db.number("SELECT COUNT(*) FROM sysssislog WHERE event = 'PackageEnd'"))
                .isOne();
        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
    }

    @Test
    void aConnectionGoesBackAsItCameOrNotAtAll() {
        assumeTrue(isMysql(), "only there do our sessions change what a statement means");
        pool.setMaximumPoolSize(1);
        JdbcTemplate application = new JdbcTemplate(pool);
        String mode = application.queryForObject("SELECT @@sql_mode", String.class);
        Database database =
                new Database(new StoreSettings(folder, "datasource:log", null, null, null, SchemaMode.CREATE, pool));

        try (Session session = database.connect(Database.Access.LOG)) {
            assertThat(session.first("SELECT @@sql_mode", ResultRow::firstText)).isNotEqualTo(Optional.of(mode));
        }
        assertThat(application.queryForObject("SELECT @@sql_mode", String.class))
                .isEqualTo(mode);

        try (Session session = database.connect(Database.Access.LOG)) {
            assertThatThrownBy(() -> session.transaction(() -> {
                        session.number("SELECT GET_LOCK('left behind', 0)");
                        session.execute("nonsense");
                    }))
                    .hasMessageContaining("nonsense");
        }
        assertThat(db.number("SELECT GET_LOCK('left behind', 10)")).isOne();
        assertThat(application.queryForObject("SELECT @@sql_mode", String.class))
                .isEqualTo(mode);
    }

    @Test
    void itsJournalWaitsForItAndGoesNowhereElseUnasked() throws IOException {
        assumeTrue(product == Product.POSTGRESQL, "the home does this alike for every database");
        Path home = folder.resolve("home");
        try (EtlTrail trail = onDataSource(pool).schemaMode(SchemaMode.VALIDATE).open()) {
            trail.run("early", run -> {});
        }
        HomeAdmin withoutUrl = new HomeAdmin(StoreSettings.embedded(home));

        assertThat(withoutUrl.replay(false))
                .singleElement()
                .extracting(Replay.Result::problem)
                .asString()
                .contains("Only the application has datasource:log", "--redirect");
        assertThatThrownBy(withoutUrl::checkStoreIsCurrent).hasMessageContaining("--url \"the JDBC URL of log\"");
        assertThat(home.resolve("etltrail.db")).doesNotExist();

        onDataSource(pool).open().close();
        assertThat(db.rows("SELECT job_name, status FROM etl_runs")).containsExactly("early|SUCCEEDED");
    }

    @Test
    void sqliteIsRefused() {
        assumeTrue(product == Product.SQLITE, "the others are taken");

        assertThatThrownBy(() -> new Database(
                                new StoreSettings(folder, "datasource:log", null, null, null, SchemaMode.CREATE, pool))
                        .open(Database.Access.LOG))
                .hasMessageContaining("takes a URL");
    }

    private EtlTrailBuilder onDataSource(DataSource dataSource) {
        return EtlTrail.builder().home(folder.resolve("home")).dataSource("log", dataSource);
    }
}
