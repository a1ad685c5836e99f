package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.SchemaMode;
import io.etltrail.Watermark;
import io.etltrail.jdbc.internal.manage.StoreAdmin;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

/** The DBA's scripts, as they are printed, serve as Flyway's migrations. */
class FlywayTest extends OnEachDatabase {

    @Test
    void theScriptForANewStoreGivesItsUserAllThatAJobNeeds() throws Exception {
        Db user = product == Product.SQLITE ? db : newUser();

        migrate("V1__etltrail.sql", script(0, user, true));

        assertLogs(Loads.withAllLogs(Loads.builder(user, folder.resolve("home"))));
        if (product != Product.SQLITE) {
            user.execute(
                    product == Product.SQLSERVER ? "EXEC etl_end_master 99, NULL" : "CALL etl_end_master(99, NULL)");
        }
        assertThat(db.number("SELECT COUNT(*) FROM ADF_LogsRecording")).isOne();
    }

    @Test
    void theUpgradeFollowsABaselineOfSchema1() throws Exception {
        db.execute(
                UpgradeTest.schema1(new Sql(Dialect.named(product.id()), null)).toArray(String[]::new));

        migrate("V2__etltrail.sql", script(1, product == Product.SQLITE ? db : newUser(), false));

        assertLogs(builder());
    }

    private String script(int from, Db user, boolean withOtherLogs) {
        return StoreAdmin.schemaScript(new StoreAdmin.Script(
                Dialect.named(product.id()),
                null,
                from,
                product == Product.SQLITE ? "nobody" : user.user(),
                withOtherLogs ? Map.of() : null,
                withOtherLogs));
    }

    private void migrate(String file, String script) throws IOException {
        Path migrations = Files.createDirectory(folder.resolve("migrations"));
        Files.writeString(migrations.resolve(file), script);
        Flyway flyway = Flyway.configure()
                .dataSource(db.url(), db.user(), db.password())
                .locations("filesystem:" + migrations)
                .baselineOnMigrate(true)
                .load();

        assertThat(flyway.migrate().migrationsExecuted).isOne();
    }

    private void assertLogs(EtlTrailBuilder builder) {
        try (EtlTrail trail = builder.schemaMode(SchemaMode.VALIDATE).open()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        step.window(Watermark.of("ids", 0, 0), () -> 5L);
                        step.record("k").written();
                    }));
        }
        assertThat(db.rows("SELECT status, log_complete FROM etl_runs")).containsExactly("SUCCEEDED|1");
        assertThat(db.rows("SELECT record_key FROM etl_records")).containsExactly("k");
    }
}
