package io.etltrail.providers.internal.kafka;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.Step;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** A job that logs orders to Kafka. As a program, it does so until it is killed. */
public final class KafkaJob {

    private KafkaJob() {}

    static EtlTrailBuilder builder(Path home, Map<String, String> kafka) {
        return EtlTrail.builder()
                .home(home)
                .records(records -> records.kind("order"))
                .log("fleet", "kafka", kafka);
    }

    static void load(Step step, int records) {
        try (Chunk chunk = step.chunk()) {
            for (int i = 0; i < records; i++) {
                chunk.record("K" + i).inserted();
            }
            chunk.commit(() -> {});
        }
    }

    public static void main(String[] arguments) throws Exception {
        Map<String, String> kafka =
                Map.of("bootstrap-servers", arguments[1], "topic", arguments[2], "client-config", arguments[3]);
        builder(Path.of(arguments[0]), kafka)
                .open()
                .run(
                        "job",
                        run -> run.step("load", step -> {
                            while (true) {
                                load(step, 50);
                                Thread.sleep(10);
                            }
                        }));
    }

    /** Says when the broker has taken a number of messages, and can then stop the producer in mid-transaction. */
    public static final class Witness implements ProducerInterceptor<String, byte[]> {
        private final AtomicInteger left = new AtomicInteger();
        private boolean hangs;

        @Override
        public void configure(Map<String, ?> settings) {
            left.set(Integer.parseInt(settings.get("witness.after").toString()));
            hangs = Boolean.parseBoolean(settings.get("witness.hangs").toString());
        }

        @Override
        public ProducerRecord<String, byte[]> onSend(ProducerRecord<String, byte[]> message) {
            return message;
        }

        @Override
        public void onAcknowledgement(RecordMetadata stored, Exception failure) {
            if (failure == null && left.decrementAndGet() == 0) {
                System.out.println("witnessed");
                while (hangs) {
                    LockSupport.park();
                }
            }
        }

        @Override
        public void close() {}
    }
}
