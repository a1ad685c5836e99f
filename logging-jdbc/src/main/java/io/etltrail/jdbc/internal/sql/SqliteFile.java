package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.FileIdentity;
import io.etltrail.internal.OwnerOnly;
import io.etltrail.internal.SqliteUrl;
import io.etltrail.spi.StoreSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** The embedded store, or another SQLite file. */
final class SqliteFile implements Endpoint {

    private final Path embedded;
    private final Path path;

    /** The file that the standing connection has open. Its companions are the write-ahead log and that log's index. */
    private @Nullable FileIdentity database;

    private List<FileIdentity> companions = List.of();
    private int timesReplaced;

    SqliteFile(StoreSettings settings) {
        embedded = settings.home().resolve("etltrail.db");
        path = settings.url() == null ? embedded : pathIn(settings.url());
        if (settings.schema() != null) {
            throw new EtlTrailException("SQLite has no schemas. Leave out etltrail.jdbc.schema.");
        }
    }

    /** The name of the embedded store does not contain its path, so that a home can be moved. */
    @Override
    public String name() {
        return path.equals(embedded) ? "the embedded store" : SqliteUrl.SCHEME + path;
    }

    @Override
    public Connection connect(Database.Access access) throws SQLException, IOException {
        lookForReplacement();
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(25_000);
        // A transaction that reads and then writes would fail at once when another process is writing.
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        // The journal is deleted once it is stored here, so a commit must be on the disk.
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        // The size is in KB, and is used only as needed. With scattered keys, each large batch touches the whole index.
        config.setCacheSize(-128_000);
        if (access == Database.Access.LOG) {
            OwnerOnly.createDirectories(path.resolve("..").normalize());
            OwnerOnly.createFile(path);
        } else if (!Files.exists(path)) {
            throw new EtlTrailException(
                    "There is no store at " + path + ". Give --home with the job's home, or --url with its database.");
        }
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        // As a URI, since the driver would take a question mark in a folder's name for the start of its options.
        return config.createConnection(SqliteUrl.SCHEME + path.toUri());
    }

    @Override
    public synchronized void watch(boolean connected) {
        lookForReplacement();
        database = connected ? FileIdentity.of(path) : null;
        if (connected) {
            Path real = realPath(); // SQLite follows links, and puts the companions beside their target.
            companions = Stream.of("-wal", "-shm")
                    .map(suffix -> FileIdentity.of(real.resolveSibling(real.getFileName() + suffix)))
                    .filter(companion -> companion.key() != null)
                    .toList();
        }
    }

    @Override
    public synchronized int timesReplaced() {
        lookForReplacement();
        return timesReplaced;
    }

    private synchronized void lookForReplacement() {
        if (database == null) {
            return;
        }
        boolean isGone = database.isGone();
        if (isGone) {
            // Delete the old companions, or SQLite would mix their pages into the next database of that name.
            companions.stream()
                    .filter(companion -> !companion.isGone())
                    .forEach(companion -> companion.path().toFile().delete());
        }
        if (isGone || companions.stream().anyMatch(FileIdentity::isGone)) {
            timesReplaced++;
            database = null;
        }
    }

    private Path realPath() {
        try {
            return path.toRealPath();
        } catch (IOException gone) {
            return path;
        }
    }

    private static Path pathIn(String url) {
        String name = SqliteUrl.fileIn(url);
        if (name.isBlank() || name.startsWith(":") || url.contains("mode=memory")) {
            throw new EtlTrailException("A SQLite URL for the log must name a file, as in jdbc:sqlite:/data/log.db.");
        }
        return Path.of(name).toAbsolutePath().normalize();
    }
}
