package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.Finding;
import io.etltrail.jdbc.internal.sql.DbaScript;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The store's checkup names the true cause, and changes nothing. */
class DoctorTest extends OnEachDatabase {

    @Test
    void itFiresNoTrigger() {
        assumeTrue(product == Product.POSTGRESQL || product == Product.SQLSERVER, "the others' triggers need a row");
        builder().open().close();
        // A sequence would show even a trigger that is rolled back.
        db.execute("CREATE SEQUENCE fired START WITH 1");
        String next = product == Product.POSTGRESQL ? "nextval('fired')" : "NEXT VALUE FOR fired";
        db.execute(
                product == Product.POSTGRESQL
                        ? "CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM " + next
                                + "; RETURN NULL; END $$;"
                                + " CREATE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON ProcessLogMaster EXECUTE FUNCTION audit()"
                        : "CREATE TRIGGER audit ON ProcessLogMaster AFTER INSERT, UPDATE, DELETE AS DECLARE @n bigint = "
                                + next);

        assertThat(faults(db)).isEmpty();
        assertThat(db.number("SELECT " + next)).isOne();
    }

    @Test
    void itAdvisesOnceHowToMakeAMissingSchema() {
        db.execute("CREATE TABLE other (id int)");

        assertThat(faults(db).toString()).contains("There is no log").containsOnlyOnce("To make it");
    }

    @Test
    void itNamesEachMissingRight() {
        assumeTrue(product != Product.SQLITE, "SQLite has no users");
        builder().open().close();
        Db user = newUser();
        db.execute(new DbaScript(new Sql(Dialect.named(product.id()), null), 0)
                .grants(user.user())
                .toArray(String[]::new));
        assertThat(faults(user)).isEmpty();

        db.execute("REVOKE DELETE ON etl_cursor FROM " + user.user());

        assertThat(faults(user)).singleElement().asString().contains("This user lacks DELETE on etl_cursor.");
    }

    @Test
    void aReadOnlyDatabaseIsNotAMatterOfGrants() {
        assumeTrue(product != Product.SQLITE && product != Product.SQLSERVER, "a URL must make it read-only");
        builder().open().close();
        String option = switch (product) {
            case POSTGRESQL -> "options=-c%20default_transaction_read_only=on";
            case MARIADB -> "sessionVariables=tx_read_only=1";
            default -> "sessionVariables=transaction_read_only=1";
        };

        assertThat(faults(with(option))).extracting(Finding::topic).containsExactly("read-only");
    }

    @Test
    void aCertificateIsNotAMatterOfCredentials() {
        assumeTrue(product == Product.MYSQL, "its server makes a certificate of its own");

        assertThat(faults(with("sslMode=VERIFY_IDENTITY")))
                .singleElement()
                .extracting(Finding::mend)
                .asString()
                .contains("certificate")
                .doesNotContain("credentials");
    }

    private Db with(String option) {
        return new Db(product, db.url() + (db.url().contains("?") ? "&" : "?") + option, db.user(), db.password());
    }

    private List<Finding> faults(Db as) {
        return Loads.faults(as, folder);
    }
}
