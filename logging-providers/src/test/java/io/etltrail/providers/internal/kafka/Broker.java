package io.etltrail.providers.internal.kafka;

import io.etltrail.testing.Child;
import io.etltrail.testing.LocalServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A real broker in a process of its own, on loopback. Its second port asks for a login. */
final class Broker implements AutoCloseable {
    static final String PASSWORD = "correct-horse-battery";

    final String address = "127.0.0.1:" + LocalServer.freePort();
    final String addressWithLogin = "127.0.0.1:" + LocalServer.freePort();
    private final Path folder;
    private Child process;

    Broker(Path folder) throws IOException {
        this.folder = folder;
        Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://%1$s,SASL_PLAINTEXT://%2$s,CONTROLLER://127.0.0.1:%3$d
                controller.quorum.voters=1@127.0.0.1:%3$d
                controller.listener.names=CONTROLLER
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=\\
                  org.apache.kafka.common.security.plain.PlainLoginModule required user_etl="%4$s";
                log.dirs=data
                num.partitions=3
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                broker.heartbeat.interval.ms=200
                broker.session.timeout.ms=2000
                log.cleaner.dedupe.buffer.size=2000000
                """.formatted(
                        address, addressWithLogin, LocalServer.freePort(), PASSWORD));
        start();
    }

    public static void main(String[] arguments) {
        StorageTool.execute("format -g -t 4L6g3nShT-eMCtK--X86sw -c server.properties".split(" ", 0), System.out);
        Kafka.main(new String[] {"server.properties"});
    }

    private void start() {
        process = Child.java(folder, List.of("-XX:TieredStopAtLevel=1", "-Xmx500m"), Broker.class);
        try {
            process.awaitOutput("Kafka Server started");
        } catch (AssertionError notStarted) {
            process.kill();
            throw notStarted;
        }
    }

    /** All that the topic has, by partition. */
    List<ConsumerRecord<String, String>> read(String topic, String isolation) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", address, "isolation.level", isolation, "fetch.max.wait.ms", 20);
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            List<ConsumerRecord<String, String>> all = new ArrayList<>();
            for (int number = consumer.partitionsFor(topic).size() - 1; number >= 0; number--) {
                TopicPartition partition = new TopicPartition(topic, number);
                consumer.assign(List.of(partition));
                consumer.seekToBeginning(List.of(partition));
                long end = consumer.endOffsets(List.of(partition)).get(partition);
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(20)).forEach(all::add);
                }
            }
            return all;
        }
    }

    /** Returns what starts it again. */
    Runnable kill() {
        process.kill();
        return this::start;
    }

    /** Returns what lets it go on. */
    Runnable freeze() {
        process.signal("STOP");
        return () -> process.signal("CONT");
    }

    @Override
    public void close() {
        process.kill();
    }
}
