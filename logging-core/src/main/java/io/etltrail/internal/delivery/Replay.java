package io.etltrail.internal.delivery;

import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.journal.Manifest;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.spi.LogProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Delivers, on the caller's thread, what dead processes left in a home. */
public final class Replay {
    private static final int ATTEMPTS = 3;

    private final BiFunction<Manifest, Manifest.Log, LogProvider> providers;

    private final Redactor redactor;

    /** The function makes the provider for a log of a journal, or throws to say why there is none. */
    public Replay(BiFunction<Manifest, Manifest.Log, LogProvider> providers, Redactor redactor) {
        this.providers = providers;
        this.redactor = redactor;
    }

    public List<Result> deliver(Path home) throws IOException {
        List<Result> results = new ArrayList<>();
        for (Path path : JournalFolder.list(home)) {
            String id = path.getFileName().toString();
            try (JournalFolder folder = JournalFolder.adopt(path)) {
                if (folder == null) {
                    results.add(new Result(id, null, null, Ending.IN_USE, 0, null));
                    continue;
                }
                long end = Journal.seal(folder);
                for (Manifest.Log log : folder.manifest().logs()) {
                    if (!folder.isDelivered(log.name())) {
                        results.add(deliver(folder, log, end));
                    }
                }
            } catch (IOException e) {
                results.add(new Result(id, null, null, Ending.FAILED, 0, redactor.rootCause(e)));
            }
        }
        return results;
    }

    private Result deliver(JournalFolder folder, Manifest.Log log, long end) {
        String id = folder.id().toString();
        try (LogProvider provider = providers.apply(folder.manifest(), log);
                JournalPump pump = new JournalPump(folder, log.name(), provider, new BatchSize())) {
            deliverAll(pump, end);
            pump.finishDeadJournal();
            return new Result(id, log.name(), provider.destination(), Ending.DELIVERED, pump.recordsDelivered(), null);
        } catch (Exception e) {
            return new Result(id, log.name(), log.destination(), Ending.FAILED, 0, redactor.rootCause(e));
        }
    }

    /** Goes on after a failure for as long as the cursor moves: another process may be delivering a copy. */
    private static void deliverAll(JournalPump pump, long end) throws Exception {
        long failedAt = -1;
        int failures = 0;
        for (boolean done = false; !done; ) {
            try {
                done = pump.advance(end);
            } catch (Exception e) {
                failures = pump.cursor() == failedAt ? failures + 1 : 1;
                if (failures == ATTEMPTS) {
                    throw e;
                }
                failedAt = pump.cursor();
            }
        }
    }

    /** What became of a journal. */
    public enum Ending {
        DELIVERED,
        /** Its process is alive, or another is delivering it. */
        IN_USE,
        FAILED
    }

    /** The result for one log of a journal, or for a whole journal that could not be opened. */
    public record Result(
            String journal,
            @Nullable String log,
            @Nullable String destination,
            Ending ending,
            long records,
            @Nullable String problem) {}
}
