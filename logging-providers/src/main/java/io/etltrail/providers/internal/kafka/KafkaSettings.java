package io.etltrail.providers.internal.kafka;

import io.etltrail.internal.policy.Secrets;
import io.etltrail.providers.internal.SettingsReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The servers, topic and client properties of a Kafka log. The properties come from a file, so that the journal
 * contains only its path and no credentials.
 */
final class KafkaSettings {
    private static final String SERVER = "(\\w+://)?([\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}";
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
    private static final Set<String> JAAS_KEYWORDS = Set.of("username", "password", "required");

    /** Kafka's own limits of a minute and more would delay the report of an outage, and the exit. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "max.block.ms", "10000",
            "default.api.timeout.ms", "10000",
            "request.timeout.ms", "10000",
            "delivery.timeout.ms", "20000",
            "batch.size", "262144");

    final String servers;
    final String topic;
    private final Map<String, String> client = new HashMap<>(DEFAULTS);

    private KafkaSettings(String servers, String topic) {
        this.servers = servers;
        this.topic = topic;
    }

    static KafkaSettings of(SettingsReader reader) {
        List<String> servers =
                List.of(reader.log().required("bootstrap-servers").strip().split("\\s*,\\s*", -1));
        if (!servers.stream().allMatch(server -> server.matches(SERVER))) {
            throw reader.log()
                    .mistake("needs bootstrap-servers such as one:9092,two:9092. A login goes into client-config");
        }
        KafkaSettings settings = new KafkaSettings(String.join(",", servers), reader.text("topic", "etltrail"));
        if (!settings.topic.matches("(?!\\.\\.?$)[\\w.-]{1,249}")) {
            throw reader.wrong("topic", "up to 249 letters, digits, dots, hyphens or underscores");
        }
        if (reader.has("client-config")) {
            settings.load(reader);
        }
        return settings;
    }

    private void load(SettingsReader reader) {
        Properties properties = new Properties();
        try (Reader file =
                Files.newBufferedReader(reader.log().store().home().resolve(reader.text("client-config", "")))) {
            properties.load(file);
        } catch (IOException | IllegalArgumentException unreadable) {
            // The message leaves out the value, in case the user put the properties themselves there, with a password.
            throw reader.log()
                    .mistake("needs a client-config that is the path of a readable properties file in UTF-8,"
                            + " absolute or from the home ("
                            + unreadable.getClass().getSimpleName() + ")");
        }
        properties.stringPropertyNames().forEach(name -> client.put(name, properties.getProperty(name)));
    }

    /** The given properties win over the file's. */
    Map<String, Object> clientWith(Map<String, String> fixed) {
        Map<String, Object> all = new HashMap<>(client);
        all.putAll(fixed);
        all.put("bootstrap.servers", servers);
        return all;
    }

    /** The client's limit for one message. Its default is just below the default limit of a topic. */
    int messageLimitBytes() {
        String given = client.getOrDefault("max.request.size", "").strip();
        return given.matches("\\d{1,10}") ? (int) Math.min(Long.parseLong(given), Integer.MAX_VALUE) : 1024 * 1024;
    }

    /** Masks each word of each secret, since Kafka quotes the piece of a login that it cannot parse. */
    String mask(String message) {
        Set<String> secret = client.entrySet().stream()
                .filter(property -> Secrets.isSecretName(property.getKey())
                        || property.getKey().matches(".*(jaas\\.config|\\.key)"))
                .flatMap(property -> WORD.matcher(property.getValue()).results())
                .map(word -> word.group())
                .filter(word -> !JAAS_KEYWORDS.contains(word))
                .collect(Collectors.toSet());
        return WORD.matcher(message)
                .replaceAll(word -> secret.contains(word.group()) ? "****" : Matcher.quoteReplacement(word.group()));
    }
}
