package io.etltrail.internal.journal;

import io.etltrail.internal.AtomicMove;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** A journal's format and the logs that it is for. */
public record Manifest(List<Log> logs) {

    /**
     * The store's failures-only setting. It is kept with the journal, so that it applies whichever process delivers.
     */
    public static final String FAILURES_ONLY = "failures-only";

    static final String FILE = "journal.properties";

    /**
     * A log as the journal remembers it: enough to make it again, given credentials.
     *
     * @param type empty for a provider that the application made itself
     */
    public record Log(String name, String type, String destination, Map<String, String> settings) {}

    public boolean storeKeepsFailuresOnly() {
        return logs.get(0).settings().containsKey(FAILURES_ONLY);
    }

    static Manifest read(Path folder) throws IOException {
        Properties properties = load(folder);
        String format = properties.getProperty("format");
        if (JournalFormat.ofNumber(format) == null) {
            throw new IOException("its format is " + format + ", and this version reads formats up to "
                    + JournalFormat.NEWEST.number);
        }
        List<Log> logs = new ArrayList<>();
        for (int i = 0; properties.containsKey("log." + i + ".name"); i++) {
            String prefix = "log." + i + ".";
            Map<String, String> settings = new TreeMap<>();
            for (String key : properties.stringPropertyNames()) {
                if (key.startsWith(prefix + "setting.")) {
                    settings.put(key.substring((prefix + "setting.").length()), properties.getProperty(key));
                }
            }
            logs.add(new Log(
                    properties.getProperty(prefix + "name"),
                    properties.getProperty(prefix + "type", ""),
                    properties.getProperty(prefix + "destination", ""),
                    settings));
        }
        if (logs.isEmpty()) {
            throw new IOException(FILE + " names no log");
        }
        return new Manifest(logs);
    }

    private static Properties load(Path folder) throws IOException {
        Properties properties = new Properties();
        try (Reader in = Files.newBufferedReader(folder.resolve(FILE))) {
            properties.load(in);
        } catch (IllegalArgumentException malformed) {
            throw new IOException(FILE + " is damaged", malformed);
        }
        return properties;
    }

    /**
     * Raises the manifest's format to the newest, so that older versions refuse a journal whose new frames or cursors
     * they would misread.
     */
    void upgrade(Path folder) throws IOException {
        if (JournalFormat.ofNumber(load(folder).getProperty("format")) != JournalFormat.NEWEST) {
            write(folder, StandardOpenOption.SYNC);
        }
    }

    void write(Path folder) throws IOException {
        write(folder, StandardOpenOption.WRITE);
    }

    /** The file appears whole or not at all. */
    private void write(Path folder, StandardOpenOption mode) throws IOException {
        Properties properties = new Properties();
        properties.setProperty("format", Integer.toString(JournalFormat.NEWEST.number));
        for (int i = 0; i < logs.size(); i++) {
            String prefix = "log." + i + ".";
            Log log = logs.get(i);
            properties.setProperty(prefix + "name", log.name());
            properties.setProperty(prefix + "type", log.type());
            properties.setProperty(prefix + "destination", log.destination());
            log.settings().forEach((key, value) -> properties.setProperty(prefix + "setting." + key, value));
        }
        Path draft = folder.resolve(FILE + ".new");
        try (Writer out =
                Files.newBufferedWriter(draft, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, mode)) {
            properties.store(out, "An EtlTrail journal. 'etltrail replay' delivers it.");
        }
        AtomicMove.replace(draft, folder.resolve(FILE));
    }
}
