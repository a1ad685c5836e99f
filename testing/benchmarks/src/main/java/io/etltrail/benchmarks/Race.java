package io.etltrail.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** Runs us and the others in turn, round after round, and compares the medians of our time and the best other's. */
final class Race {

    private static final String US = "EtlTrail";

    private static final String LIMIT = "the limit: ";

    private final String title;
    private final Map<String, Trial> trials = new LinkedHashMap<>();
    private int rounds = Integer.getInteger("rounds", 3);

    /** One timed run in an empty folder. */
    interface Trial {
        long nanos(Path folder, Workload records) throws Exception;
    }

    Race(String title, Trial ours) {
        this.title = title;
        trials.put(US, ours);
    }

    Race against(String name, Trial trial) {
        trials.put(name, trial);
        return this;
    }

    /** A trial that shows what the machine can do at best. It is printed, and is no peer. */
    Race withLimit(String name, Trial trial) {
        return against(LIMIT + name, trial);
    }

    /** For trials that are short, and so noisy. */
    Race timesRounds(int factor) {
        rounds *= factor;
        return this;
    }

    void run(int records) throws Exception {
        Map<String, List<Long>> times = new LinkedHashMap<>();
        // Round 0 warms up, on a tenth of the records.
        for (int round = 0; round <= rounds; round++) {
            Workload workload = new Workload(round == 0 ? Math.max(1, records / 10) : records);
            List<Map.Entry<String, Trial>> order = new ArrayList<>(trials.entrySet());
            Collections.rotate(order, round);
            for (Map.Entry<String, Trial> trial : order) {
                long nanos = inFolder(trial.getValue(), workload);
                List<Long> own = times.computeIfAbsent(trial.getKey(), name -> new ArrayList<>());
                if (round > 0) {
                    own.add(nanos);
                }
            }
        }
        print(times, records);
    }

    static long inFolder(Trial trial, Workload workload) throws Exception {
        Path folder = Files.createTempDirectory("etltrail-benchmark");
        try {
            System.gc();
            return trial.nanos(folder, workload);
        } finally {
            FileSystemUtils.deleteRecursively(folder);
        }
    }

    static void require(long found, long expected) throws IOException {
        if (found != expected) {
            throw new IOException("It stored " + found + " rows, not " + expected + ".");
        }
    }

    static long median(List<Long> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    private void print(Map<String, List<Long>> times, int records) {
        System.out.printf(Locale.ROOT, "%s (%,d records, median of %d)%n", title, records, rounds);
        double ours = 0;
        double best = Double.MAX_VALUE;
        for (Map.Entry<String, List<Long>> each : times.entrySet()) {
            double nanos = (double) median(each.getValue());
            System.out.printf(
                    Locale.ROOT,
                    "  %-34s %8.3f s  (%.3f to %.3f)  %,9.0f ns a record%n",
                    each.getKey(),
                    nanos / 1e9,
                    Collections.min(each.getValue()) / 1e9,
                    Collections.max(each.getValue()) / 1e9,
                    nanos / records);
            if (each.getKey().equals(US)) {
                ours = nanos;
            } else if (!each.getKey().startsWith(LIMIT)) {
                best = Math.min(best, nanos);
            }
        }
        System.out.printf(
                Locale.ROOT,
                "  => %.2fx the rate of the best other; %+.0f%% time%n",
                best / ours,
                (ours / best - 1) * 100);
    }
}
