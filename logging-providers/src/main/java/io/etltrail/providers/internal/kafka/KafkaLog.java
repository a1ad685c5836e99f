package io.etltrail.providers.internal.kafka;

import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.CauseChain;
import io.etltrail.providers.internal.Content;
import io.etltrail.providers.internal.HomeBookmarks;
import io.etltrail.providers.internal.file.CutLine;
import io.etltrail.providers.internal.file.JsonLines;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Sends entries to a topic in the format of the JSON Lines log. A consumer with {@code isolation.level=read_committed}
 * sees each one once.
 */
final class KafkaLog implements LogProvider {
    /** One for this process's journal, and one for a dead process's journal that is being delivered. */
    private static final int MOST_PRODUCERS = 2;

    /** Room for what Kafka adds to the key and value of a message. */
    private static final int OVERHEAD_BYTES = 1024;

    private static final int MOST_BYTES_PER_CHAR = 3;

    private final KafkaSettings settings;
    private final int messageLimitBytes;
    private final Set<String> content;
    private final HomeBookmarks bookmarks;
    private final Map<UUID, JournalProducer> producers = new LinkedHashMap<>(4, 1, true);
    private boolean hasWarnedOfCut;

    KafkaLog(KafkaSettings settings, Set<String> content, Path home) {
        this.settings = settings;
        this.content = content;
        messageLimitBytes = settings.messageLimitBytes();
        bookmarks = new HomeBookmarks(home, destination());
    }

    @Override
    public String destination() {
        return "kafka://" + settings.servers + "/" + settings.topic;
    }

    @Override
    public boolean takesCorrections() {
        return true;
    }

    @Override
    public boolean takesLateDetails() {
        return true;
    }

    @Override
    public OptionalLong resumeAt(UUID journal) throws IOException {
        close(journal);
        // Kafka forgets an offset after a week. The bookmark stays, and is at most one batch behind.
        long noted = bookmarks
                .read(journal)
                .map(bytes -> ByteBuffer.wrap(bytes).getLong())
                .orElse(0L);
        try {
            return OptionalLong.of(Math.max(noted, producer(journal).position()));
        } catch (RuntimeException e) {
            throw withoutSecrets(e);
        }
    }

    @Override
    public void write(Batch batch) throws IOException {
        List<ProducerRecord<String, byte[]>> messages = messagesOf(batch);
        try {
            JournalProducer producer = producer(batch.journal());
            if (producer.position() > batch.from()) {
                throw new IOException("Another process has sent this part of the journal.");
            }
            producer.send(messages, batch.to());
        } catch (RuntimeException e) {
            close(batch.journal());
            throw withoutSecrets(e);
        }
        bookmarks.save(
                batch.journal(),
                ByteBuffer.allocate(Long.BYTES).putLong(batch.to()).array());
    }

    private List<ProducerRecord<String, byte[]>> messagesOf(Batch batch) throws IOException {
        Map<UUID, String> usualKinds = new HashMap<>();
        for (Entry entry : batch.entries()) {
            if (entry instanceof StepEntry step) {
                usualKinds.put(step.source().id(), step.usualKind());
            }
        }
        List<ProducerRecord<String, byte[]>> messages = new ArrayList<>();
        for (Entry entry : batch.entries()) {
            List<byte[]> lines = Content.includes(content, entry) ? JsonLines.of(entry) : List.of();
            for (int i = 0; i < lines.size(); i++) {
                String key = entry instanceof RecordsEntry records
                        ? keyOf(records.rows().get(i), records.source(), usualKinds)
                        : runOf(entry);
                messages.add(new ProducerRecord<>(settings.topic, key, fit(lines.get(i), key)));
            }
        }
        return messages;
    }

    /** Cuts a line that is too large. Kafka would refuse it at every attempt, and nothing after it could be sent. */
    private byte[] fit(byte[] line, @Nullable String key) throws IOException {
        int room = messageLimitBytes - OVERHEAD_BYTES - (key == null ? 0 : MOST_BYTES_PER_CHAR * key.length());
        if (line.length <= room) {
            return line;
        }
        if (!hasWarnedOfCut) {
            hasWarnedOfCut = true;
            Notices.warn("A message of " + Text.bytes(line.length) + " is too large for " + destination()
                    + ". Such messages are sent without their largest fields, which \"cut\" lists. To send them whole,"
                    + " raise max.request.size in client-config and the topic's max.message.bytes.");
        }
        return CutLine.of(line, room);
    }

    /** The message key is "kind:key", with colons in the kind escaped. A record without a key uses its run's id. */
    private static String keyOf(RecordRow row, Source step, Map<UUID, String> usualKinds) {
        String kind = Objects.requireNonNullElseGet(row.kind(), () -> usualKinds.getOrDefault(step.id(), step.name()));
        return row.key() == null
                ? step.runId().toString()
                : kind.replace("%", "%25").replace(":", "%3A") + ":" + row.key();
    }

    private static @Nullable String runOf(Entry entry) {
        Source source = entry instanceof RunEntry run
                ? run.source()
                : entry instanceof StepEntry step
                        ? step.source()
                        : entry instanceof EventEntry event ? event.source() : ((GapEntry) entry).source();
        return source == null ? null : source.runId().toString();
    }

    private JournalProducer producer(UUID journal) {
        if (!producers.containsKey(journal) && producers.size() == MOST_PRODUCERS) {
            close(producers.keySet().iterator().next());
        }
        return producers.computeIfAbsent(journal, id -> new JournalProducer(settings, id));
    }

    private IOException withoutSecrets(Throwable failure) {
        Throwable cause = CauseChain.rootFirst(failure).get(0);
        return new IOException(
                cause.getClass().getSimpleName() + ": " + settings.mask(String.valueOf(cause.getMessage())));
    }

    private void close(UUID journal) {
        JournalProducer producer = producers.remove(journal);
        if (producer != null) {
            producer.close();
        }
    }

    @Override
    public void close() {
        List.copyOf(producers.keySet()).forEach(this::close);
    }
}
