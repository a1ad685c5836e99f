package io.etltrail.providers.internal.kafka;

import io.etltrail.providers.internal.Content;
import io.etltrail.providers.internal.SettingsReader;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import java.util.Set;

/** The type {@code kafka}. It refers to no Kafka class, so it loads even if the Kafka client is absent. */
public final class KafkaLogType implements LogType {
    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public Set<String> settings() {
        return Set.of("bootstrap-servers", "topic", "content", "client-config");
    }

    @Override
    public LogProvider create(LogSettings settings) {
        SettingsReader reader = new SettingsReader(settings);
        reader.requireClass(
                "org.apache.kafka.clients.producer.KafkaProducer",
                "the dependency org.apache.kafka:kafka-clients. The command line takes that jar from the folder that ETLTRAIL_LIB names");
        return new KafkaLog(
                KafkaSettings.of(reader),
                Content.anyOf(reader),
                settings.store().home());
    }
}
