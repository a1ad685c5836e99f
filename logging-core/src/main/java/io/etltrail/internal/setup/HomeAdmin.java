package io.etltrail.internal.setup;

import io.etltrail.Erasure;
import io.etltrail.ErasureReport;
import io.etltrail.EtlTrailException;
import io.etltrail.Finding;
import io.etltrail.internal.StoreNotes;
import io.etltrail.internal.delivery.Replay;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.journal.Manifest;
import io.etltrail.internal.store.Store;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.StoreSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operator's commands on a home: finding its store, checking it, replaying dead processes' journals and erasing
 * records.
 */
public final class HomeAdmin {

    private static final String EMBEDDED_STORE = "etltrail.db";

    private final StoreSettings settings;
    private final Path home;

    public HomeAdmin(StoreSettings settings) {
        this.settings = settings;
        home = settings.home();
    }

    /**
     * Finds the home for a path that a user gave, which may also be the job's working folder or the embedded store's
     * file.
     */
    public static Path meantBy(Path given) {
        Path inside = given.resolve(".etltrail");
        if (Files.isDirectory(inside)
                && !Files.exists(given.resolve(StoreNotes.FILE))
                && !Files.exists(given.resolve(EMBEDDED_STORE))) {
            return inside;
        }
        return given.endsWith(EMBEDDED_STORE) && Files.isRegularFile(given) ? given.resolveSibling("") : given;
    }

    /** Whether the settings name a store, or the embedded one exists. */
    public boolean hasStore() {
        return settings.url() != null || Files.exists(home.resolve(EMBEDDED_STORE));
    }

    /**
     * Returns warnings for the operator if the home shows that this store lacks some runs. It does not contact the
     * store.
     *
     * @throws EtlTrailException if no URL is given and the jobs now use another store than the embedded one
     */
    public List<String> checkStoreIsCurrent() {
        String other = otherStore();
        if (other != null) {
            throw new EtlTrailException(movedTo(other) + " " + howToChoose(other));
        }
        List<String> caveats = new ArrayList<>();
        String earlier = settings.url() == null ? new StoreNotes(home).earlier() : null;
        if (earlier != null) {
            caveats.add("This is the embedded store. Other runs of this home need " + optionsFor(earlier) + ".");
        }
        if (awaitsReplay()) {
            caveats.add("A dead process has left a journal that is not delivered, so the log may be behind. Run:"
                    + " etltrail replay --home \"" + home + "\"");
        }
        return caveats;
    }

    /**
     * The command-line options for the store that the jobs use. Null if a URL is given, or if the jobs use the embedded
     * store.
     */
    public @Nullable String optionsForOtherStore() {
        String other = otherStore();
        return other == null ? null : optionsFor(other);
    }

    /** Checks the settings, the home, its journals and the store, and changes nothing. */
    public List<Finding> examine() {
        try (Store store = LogFactory.store(settings)) {
            String other = otherStore();
            if (other != null) {
                return List.of(new Finding("settings", movedTo(other), howToChoose(other)));
            }
            List<Finding> findings = new ArrayList<>();
            findings.add(Finding.fine("settings", "The store is " + store.destination() + "."));
            findings.addAll(Doctor.examine(home, store, TrailSetup.redactor(settings)));
            return findings;
        } catch (EtlTrailException e) {
            return List.of(new Finding("settings", String.valueOf(e.getMessage()), "Correct --url or --schema."));
        }
    }

    /**
     * Delivers the journals of dead processes to the logs that they were for.
     *
     * @param redirect whether the settings' store takes the place of the one that a journal names
     */
    public List<Replay.Result> replay(boolean redirect) throws IOException {
        return new Replay((manifest, log) -> provider(manifest, log, redirect), TrailSetup.redactor(settings))
                .deliver(home);
    }

    /** Erases in the store and in this home's journals. */
    public ErasureReport erase(Erasure erasure) {
        try (Store store = LogFactory.store(settings)) {
            return Eraser.erase(home, store, erasure);
        }
    }

    private LogProvider provider(Manifest manifest, Manifest.Log log, boolean redirect) {
        StoreSettings remembered = LogFactory.storeOf(manifest, settings);
        StoreSettings store = settings.url() == null && !redirect
                ? remembered
                : new StoreSettings(
                        home,
                        settings.url(),
                        settings.username(),
                        settings.password(),
                        redirect || settings.schema() != null ? settings.schema() : remembered.schema(),
                        redirect ? settings.schemaMode() : remembered.schemaMode());
        LogProvider provider = LogFactory.again(manifest, log, store);
        if (!redirect && !provider.destination().equals(log.destination())) {
            throw new EtlTrailException(
                    "It is not for " + provider.destination() + ". Leave out --url, or add --redirect.");
        }
        return provider;
    }

    /** The store of the newest process, if no URL is given and that is not the embedded one. */
    private @Nullable String otherStore() {
        String newest = settings.url() == null ? new StoreNotes(home).newest() : null;
        if (newest == null) {
            return null;
        }
        try (Store embedded = LogFactory.store(settings)) {
            return newest.equals(embedded.destination()) ? null : newest;
        }
    }

    private String movedTo(String destination) {
        return "The newest process of the home " + home + " logged to " + destination + ".";
    }

    private String howToChoose(String destination) {
        String embedded = optionsFor("jdbc:sqlite:" + home.resolve(EMBEDDED_STORE));
        return "Give " + optionsFor(destination) + (hasStore() ? ", or " + embedded + " for the embedded store." : ".");
    }

    private static String optionsFor(String destination) {
        return destination
                .replaceFirst("^" + StoreSettings.DATA_SOURCE + "(\\S+)", "the JDBC URL of $1")
                .replaceFirst("^(.*?)( schema \\w+)?$", "--url \"$1\"$2")
                .replace("\" schema ", "\" --schema ");
    }

    /** Whether a dead process has left something that its store lacks. */
    private boolean awaitsReplay() {
        try {
            return JournalFolder.list(home).stream().anyMatch(HomeAdmin::awaitsReplay);
        } catch (IOException e) {
            return false; // A reader of the store need not be allowed into the journals.
        }
    }

    private static boolean awaitsReplay(Path journal) {
        try {
            JournalFolder.Dead dead = JournalFolder.lookIfDead(journal);
            return dead != null
                    && dead.waiting().stream().anyMatch(log -> log.name().equals(LogFactory.STORE));
        } catch (IOException e) {
            return false; // It could not be replayed either. 'etltrail doctor' says why.
        }
    }
}
