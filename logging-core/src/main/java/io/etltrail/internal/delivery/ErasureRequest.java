package io.etltrail.internal.delivery;

import io.etltrail.internal.AtomicMove;
import io.etltrail.internal.Ids;
import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.journal.SegmentErasure;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.store.ErasureRule;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Asks a live process to erase records in its own journal. No other process may change that journal, because the owner
 * would restore any file that was replaced. The request is a file in the journal's folder. It contains the value to
 * erase, so it is deleted before the answer is written.
 */
final class ErasureRequest implements Closeable {
    private static final String ASKED = ".erase";

    private final Path request;

    ErasureRequest(Path journal, ErasureRule rule, long until) throws IOException {
        request = journal.resolve(Ids.next() + ASKED);
        write(request, encode(rule, until));
    }

    /**
     * How many segments the process has rewritten, or empty if it has not answered yet. Throws if its erasure failed.
     */
    OptionalInt answer() throws IOException {
        if (Files.notExists(answerTo(request))) {
            return OptionalInt.empty();
        }
        String answer = Files.readString(answerTo(request));
        if (!answer.matches("\\d{1,9}")) {
            throw new IOException(answer);
        }
        return OptionalInt.of(Integer.parseInt(answer));
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(request);
        Files.deleteIfExists(answerTo(request));
    }

    /** Carries out and answers the waiting requests. The process that writes the journal calls it. */
    static void answerAll(Journal journal, Redactor redactor) throws IOException {
        try (DirectoryStream<Path> requests =
                Files.newDirectoryStream(journal.folder().path(), "*" + ASKED)) {
            for (Path request : requests) {
                String answer;
                try {
                    answer = Integer.toString(journal.erase(decode(Files.readAllBytes(request))));
                } catch (IOException | RuntimeException e) {
                    answer = redactor.rootCause(e);
                }
                Files.deleteIfExists(request);
                write(answerTo(request), answer.getBytes(StandardCharsets.UTF_8));
            }
        } catch (NoSuchFileException deleted) {
            // HomeRepair reports the deleted folder.
        }
    }

    private static Path answerTo(Path request) {
        return request.resolveSibling(request.getFileName() + ".answer");
    }

    /** The file appears whole or not at all. */
    private static void write(Path file, byte[] bytes) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            AtomicMove.replace(Files.write(draft, bytes), file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static byte[] encode(ErasureRule rule, long until) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeLong(until);
        writeList(out, Stream.ofNullable(rule.attribute()).toList());
        writeList(out, Stream.ofNullable(rule.kind()).toList());
        writeList(out, rule.spellings());
        writeMap(out, rule.positions());
        writeMap(out, rule.words());
        writeList(out, rule.sparedRuns());
        return bytes.toByteArray();
    }

    private static SegmentErasure decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        long until = in.readLong();
        String attribute = readList(in).stream().findFirst().orElse(null);
        String kind = readList(in).stream().findFirst().orElse(null);
        ErasureRule rule = new ErasureRule(
                attribute,
                readList(in),
                kind,
                readMap(in, Long::valueOf),
                readMap(in, word -> word),
                readList(in).stream().map(UUID::fromString).collect(Collectors.toSet()));
        return new SegmentErasure(rule::apply, until);
    }

    private static void writeList(DataOutputStream out, Collection<?> values) throws IOException {
        out.writeInt(values.size());
        for (Object value : values) {
            out.writeUTF(value.toString());
        }
    }

    private static List<String> readList(DataInputStream in) throws IOException {
        List<String> values = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.add(in.readUTF());
        }
        return values;
    }

    private static void writeMap(DataOutputStream out, Map<UUID, ? extends Set<?>> byId) throws IOException {
        writeList(out, byId.keySet());
        for (Set<?> values : byId.values()) {
            writeList(out, values);
        }
    }

    private static <T> Map<UUID, Set<T>> readMap(DataInputStream in, Function<String, T> parse) throws IOException {
        Map<UUID, Set<T>> byId = new HashMap<>();
        for (String id : readList(in)) {
            byId.put(
                    UUID.fromString(id),
                    new HashSet<>(readList(in).stream().map(parse).toList()));
        }
        return byId;
    }
}
