package io.etltrail.internal.journal;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** A journal's format and the logs that it is for. */
public record Manifest(List<Log> logs) {

    static final String FILE = "journal.properties";
    private static final String FORMAT = "1";

    /**
     * A log as the journal remembers it: enough to make it again, given credentials.
     *
     * @param type empty for a provider that the application made itself
     */
    public record Log(String name, String type, String destination, Map<String, String> settings) {}

    static Manifest read(Path folder) throws IOException {
        Properties properties = new Properties();
        try (Reader in = Files.newBufferedReader(folder.resolve(FILE))) {
            properties.load(in);
        } catch (IllegalArgumentException malformed) {
            throw new IOException(FILE + " is damaged", malformed);
        }
        String format = properties.getProperty("format");
        if (!FORMAT.equals(format)) {
            throw new IOException("its format is " + format + ", and this version reads format " + FORMAT);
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

    /** The file appears whole or not at all. */
    void write(Path folder) throws IOException {
        Properties properties = new Properties();
        properties.setProperty("format", FORMAT);
        for (int i = 0; i < logs.size(); i++) {
            String prefix = "log." + i + ".";
            Log log = logs.get(i);
            properties.setProperty(prefix + "name", log.name());
            properties.setProperty(prefix + "type", log.type());
            properties.setProperty(prefix + "destination", log.destination());
            log.settings().forEach((key, value) -> properties.setProperty(prefix + "setting." + key, value));
        }
        Path draft = folder.resolve(FILE + ".new");
        try (Writer out = Files.newBufferedWriter(draft)) {
            properties.store(out, "An EtlTrail journal. 'etltrail replay' delivers it.");
        }
        Files.move(draft, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    }
}
