package io.etltrail.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteUrlTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DIR/a%20b.db",
                "file:DIR/a%20b.db?cache=private",
                "file://DIR/a+b%3F%C3%BC.db",
                "file://localhostDIR/100%.db"
            })
    void findsTheFileThatSqliteOpens(String form, @TempDir Path folder) throws Exception {
        String url = SqliteUrl.SCHEME + form.replace("DIR", folder.toUri().getPath());
        DriverManager.getConnection(url).close();

        try (var files = Files.list(folder)) {
            assertThat(files).containsExactly(Path.of(SqliteUrl.fileIn(url)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "file:///C:/My%20Data/log.db, C:/My Data/log.db",
        "file:/c:/log.db, c:/log.db",
        "file:C:/log.db, C:/log.db",
        "C:\\data\\log.db, C:\\data\\log.db",
        "file:///data/log.db, /data/log.db"
    })
    void onWindowsAPathStartsWithItsDrive(String name, String file) {
        assertThat(SqliteUrl.fileIn(SqliteUrl.SCHEME + name, true)).isEqualTo(file);
    }
}
