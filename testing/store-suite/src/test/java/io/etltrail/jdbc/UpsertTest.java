package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.batch.Upsert;
import io.etltrail.testing.Product;
import io.etltrail.testing.WrappingDriver;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** What {@link Upsert} must know of each database. The suites for Spring Batch test what it logs. */
class UpsertTest extends OnEachDatabase {

    enum Size {
        SMALL,
        LARGE
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Item(String code, Size size, Instant seen, byte[] photo) {}

    record Named(String code, int n) {}

    @Test
    void itTakesAnInstantAnEnumAndNoBytes() {
        db.execute(
                switch (product) {
                    case POSTGRESQL ->
                        "CREATE TYPE sizes AS ENUM ('SMALL', 'LARGE'); CREATE TABLE item (code text PRIMARY KEY, size sizes, seen timestamptz, photo bytea)";
                    case SQLSERVER ->
                        "CREATE TABLE item (code varchar(9) PRIMARY KEY, size varchar(9), seen datetimeoffset, photo varbinary(max))";
                    default ->
                        "CREATE TABLE item (code varchar(9) PRIMARY KEY, size varchar(9), seen datetime(3), photo blob)";
                });
        Instant seen = Instant.parse("2026-06-01T12:00:00.123Z");
        Upsert upsert = new Upsert(dataSource(), "item", List.of("code"), List.of("size", "seen", "photo"));

        upsert.write(List.of(new Item("a", Size.SMALL, null, new byte[] {1}), new Item("b", null, seen, null)));
        upsert.write(List.of(new Item("a", Size.LARGE, seen, null)));

        assertThat(db.rows("SELECT code, size, photo FROM item ORDER BY code"))
                .containsExactly("a|LARGE|null", "b|null|null");
        assertThat(new JdbcTemplate(dataSource())
                        .query(
                                "SELECT seen FROM item",
                                (row, n) -> product == Product.SQLITE
                                        ? Instant.parse(row.getString(1))
                                        : row.getTimestamp(1).toInstant()))
                .containsExactly(seen, seen);
    }

    @Test
    void keysThatTheCollationTakesForOneEndAsIfWrittenOneByOne() {
        if (product == Product.POSTGRESQL) {
            db.execute("CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
        }
        String type = switch (product) {
            case SQLITE -> "text COLLATE NOCASE";
            case POSTGRESQL -> "text COLLATE loose";
            case SQLSERVER -> "nvarchar(20) COLLATE Latin1_General_CI_AI";
            default -> "varchar(20) CHARACTER SET utf8mb4";
        };
        List<String> letters = List.of(
                "a", "A", "á", "a\u0301", "ａ", "a ", "ß", "ss", "s", "æ", "AE", "ø", "O", "ł", "l", "か", "カ", "ｶ", "😀",
                "😁");
        List<Named> items = new ArrayList<>(List.of(new Named("abc", 0), new Named("ABC", 1)));
        Random random = new Random(20);
        for (int n = 2; n < 80; n++) {
            // Each pair has a prefix of its own, so no earlier key has split the chunk between the two.
            int first = random.nextInt(letters.size());
            items.add(new Named(n + "-" + letters.get(first), n));
            items.add(new Named(n + "-" + letters.get((first + 1 + random.nextInt(2)) % letters.size()), -n));
        }
        for (String table : List.of("together", "singly")) {
            db.execute("CREATE TABLE " + table + " (code " + type + " PRIMARY KEY, n int)");
        }

        try (SingleConnectionDataSource one =
                new SingleConnectionDataSource(db.url(), db.user(), db.password(), true)) {
            new Upsert(one, "together", List.of("code"), List.of("n")).write(items);
            Upsert singly = new Upsert(one, "singly", List.of("code"), List.of("n"));
            items.forEach(item -> singly.write(List.of(item)));
        }

        assertThat(db.rows("SELECT code, n FROM together ORDER BY n"))
                .contains("abc|1")
                .isEqualTo(db.rows("SELECT code, n FROM singly ORDER BY n"));
    }

    @Test
    void aVarcharKeyIsSoughtAsVarcharAndUnicodeSurvivesTheUrl() throws SQLException {
        assumeTrue(product == Product.SQLSERVER, "only it has two kinds of text");
        db.execute(
                "CREATE TABLE item (code varchar(9) PRIMARY KEY, name nvarchar(9))",
                "INSERT INTO item VALUES ('a', NULL)");
        List<String> statements = new ArrayList<>();
        try (Connection real = DriverManager.getConnection(
                db.url() + ";sendStringParametersAsUnicode=false", db.user(), db.password())) {
            Connection noting = WrappingDriver.intercept(Connection.class, real, (method, arguments, call) -> {
                if (method.equals("prepareStatement")) {
                    statements.add((String) arguments[0]);
                }
                return call.proceed();
            });

            new Upsert(new SingleConnectionDataSource(noting, true), "item", List.of("code"), List.of("name"))
                    .write(List.of(Map.of("code", "a", "name", "語")));
        }

        assertThat(db.row("SELECT code, name FROM item")).isEqualTo("a|語");
        assertThat(statements.get(0)).contains("AS varchar(8000)) AND code = ?");
    }

    private DataSource dataSource() {
        return new DriverManagerDataSource(db.url(), db.user(), db.password());
    }
}
