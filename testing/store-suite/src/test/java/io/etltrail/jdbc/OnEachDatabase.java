package io.etltrail.jdbc;

import io.etltrail.EtlTrailBuilder;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.LogReader;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import io.etltrail.spi.StoreSettings;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import io.etltrail.testing.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class's tests on every dialect, each in an empty database. -Ddatabases=sqlite,mysql narrows them. */
@ParameterizedClass
@MethodSource("products")
abstract class OnEachDatabase {

    @Parameter
    Product product;

    @TempDir
    Path folder;

    Db db;

    static Stream<Product> products() {
        return Stream.of(Product.values())
                .filter(each -> System.getProperty("databases", each.id()).contains(each.id()));
    }

    /** It skips the whole class, as a test that is skipped later still runs its cleanup, with nothing to close. */
    @BeforeParameterizedClassInvocation
    static void requireServer(Product product) {
        if (product != Product.SQLITE) {
            Servers.shared(product);
        }
    }

    @BeforeEach
    void createDatabase() {
        db = product.newDatabase(folder);
    }

    boolean isMysql() {
        return product == Product.MYSQL || product == Product.MARIADB;
    }

    boolean isBabelfish() {
        return product == Product.SQLSERVER && db.row("SELECT @@VERSION").startsWith("Babelfish");
    }

    /** The same database, as a new user who has no grants. */
    Db newUser() {
        String name = "etl_" + UUID.randomUUID().toString().substring(0, 8);
        String password = "Only-for-this-test-1";
        db.execute(
                switch (product) {
                    case POSTGRESQL -> new String[] {"CREATE USER " + name + " PASSWORD '" + password + "'"};
                    case SQLSERVER ->
                        new String[] {
                            "CREATE LOGIN " + name + " WITH PASSWORD = '" + password + "'",
                            "CREATE USER " + name + " FOR LOGIN " + name
                        };
                    default -> new String[] {"CREATE USER " + name + " IDENTIFIED BY '" + password + "'"};
                });
        return new Db(product, db.url() + (isMysql() ? "?allowPublicKeyRetrieval=true" : ""), name, password);
    }

    EtlTrailBuilder builder() {
        return Loads.builder(db, folder.resolve("home"));
    }

    StoreSettings storeSettings() {
        return Loads.settings(db, folder);
    }

    Database database() {
        return new Database(storeSettings());
    }

    <T> T session(Function<Session, T> work) {
        return database().call(Database.Access.MANAGE, work);
    }

    /** The newest first. */
    List<RunInfo> runs() {
        return read(log -> log.runs(RunFilter.all()).first(100));
    }

    LogReader.Builder reader() {
        return LogReader.builder().store(storeSettings());
    }

    <T> T read(Function<LogReader, T> question) {
        try (LogReader log = reader().open()) {
            return question.apply(log);
        }
    }
}
