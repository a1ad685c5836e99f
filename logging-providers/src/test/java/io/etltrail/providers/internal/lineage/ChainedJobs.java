package io.etltrail.providers.internal.lineage;

import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.testing.Db;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** One job loads a file into a table, which the next one sums up. As a program, it hangs in the middle of a step. */
final class ChainedJobs {
    static final String KEY = "correct-horse-battery";

    private ChainedJobs() {}

    static EtlTrail open(Path home, String url) {
        EtlTrailBuilder builder = EtlTrail.builder().home(home).application("shop");
        builder.log("lineage", "openlineage", Map.of("url", url, "api-key", KEY));
        return builder.open();
    }

    static void run(EtlTrail trail, Db db, Path file) throws Exception {
        db.execute("CREATE TABLE orders (id INT PRIMARY KEY)", "CREATE TABLE totals (n INT)");
        Files.writeString(file, "1\n2\n3\n");
        trail.run(
                "import",
                run -> run.step("load", step -> {
                    step.input(file);
                    for (String line : Files.readAllLines(file)) {
                        step.read(1);
                        execute(trail, db, "INSERT INTO orders VALUES (" + line + ")");
                        step.inserted(1);
                        trail.flush(); // The last batch has neither the file nor the table.
                    }
                }));
        trail.run(
                "report",
                run -> run.step("sum", step -> {
                    execute(trail, db, "INSERT INTO totals SELECT COUNT(*) FROM orders");
                }));
    }

    static void execute(EtlTrail trail, Db db, String... statements) throws SQLException {
        try (Connection connection = trail.observe(new DriverManagerDataSource(db.url(), db.user(), db.password()))
                        .getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (String sql : statements) {
                statement.execute(sql);
            }
            connection.commit();
        }
    }

    public static void main(String[] arguments) throws Exception {
        Path home = Path.of(arguments[0]);
        EtlTrail trail = open(home, arguments[1]);
        trail.run(
                "import",
                run -> run.step("load", step -> {
                    step.input(Files.writeString(home.resolve("orders.csv"), "1\n"));
                    step.read(1);
                    trail.flush();
                    System.out.println("hanging");
                    Thread.sleep(Long.MAX_VALUE);
                }));
    }
}
