package io.etltrail.providers.internal.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends one journal's batches, each in a Kafka transaction that also commits the position in the journal. The position
 * is stored as the offset of a consumer group that belongs to the journal, because offsets are the only thing besides
 * messages that a transaction can contain.
 */
final class JournalProducer implements AutoCloseable {
    private final KafkaProducer<String, byte[]> producer;
    private final TopicPartition anchor;
    private final ConsumerGroupMetadata group;
    private long position;

    /** Fences the journal's earlier producer, and ends the transaction that it left open. */
    JournalProducer(KafkaSettings settings, UUID journal) {
        String id = "etltrail." + settings.topic + "." + journal;
        anchor = new TopicPartition(settings.topic, 0);
        producer = new KafkaProducer<>(
                settings.clientWith(Map.of("transactional.id", id, "enable.idempotence", "true", "acks", "all")),
                new StringSerializer(),
                new ByteArraySerializer());
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                settings.clientWith(Map.of("group.id", id, "enable.auto.commit", "false", "interceptor.classes", "")),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            producer.initTransactions();
            producer.partitionsFor(settings.topic); // An offset needs its topic to exist.
            OffsetAndMetadata committed = consumer.committed(Set.of(anchor)).get(anchor);
            position = committed == null ? 0 : committed.offset();
            group = consumer.groupMetadata();
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    long position() {
        return position;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if any message has.
    void send(List<ProducerRecord<String, byte[]>> messages, long to) {
        producer.beginTransaction();
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        for (ProducerRecord<String, byte[]> message : messages) {
            producer.send(message, (stored, e) -> failure.compareAndSet(null, e));
            // Stop at the first failure. Without a broker, each send blocks until its timeout and does not throw.
            if (failure.get() != null) {
                throw new KafkaException(failure.get());
            }
        }
        producer.sendOffsetsToTransaction(Map.of(anchor, new OffsetAndMetadata(to)), group);
        producer.commitTransaction();
        position = to;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
