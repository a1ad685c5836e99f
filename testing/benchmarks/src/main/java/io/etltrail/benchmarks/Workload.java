package io.etltrail.benchmarks;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.Step;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;

/** Records with random keys of 16 characters, of which 1% fail. They are new in each round, so nothing is tuned to them. */
final class Workload {

    static final int CHUNK = 1_000;
    static final String CODE = "E42";
    static final String MESSAGE = "ValidationException: the country is missing";

    static final Workload NONE = new Workload(0);

    final String[] keys;
    final boolean[] fails;

    Workload(int size) {
        this(size, i -> HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
    }

    Workload(int size, IntFunction<String> key) {
        keys = new String[size];
        fails = new boolean[size];
        for (int i = 0; i < size; i++) {
            keys[i] = key.apply(i);
            fails[i] = ThreadLocalRandom.current().nextInt(100) == 0;
        }
    }

    int size() {
        return keys.length;
    }

    /** Logs them in chunks, as a batch job would. */
    void logTo(EtlTrail trail) {
        logTo(trail, 1);
    }

    void logTo(EtlTrail trail, int runs) {
        for (long i = 0; i < runs; i++) {
            int from = (int) (i * size() / runs);
            int until = (int) ((i + 1) * size() / runs);
            trail.run("benchmark", run -> run.step("load", step -> logTo(step, from, until)));
        }
    }

    private void logTo(Step step, int from, int until) {
        try (Chunk chunk = step.chunk()) {
            for (int i = from; i < until; i++) {
                if (fails[i]) {
                    chunk.record(keys[i]).rejected(CODE, MESSAGE);
                } else {
                    chunk.record(keys[i]).written();
                }
                if ((i + 1) % CHUNK == 0 || i + 1 == until) {
                    chunk.commit(() -> {});
                }
            }
        }
    }
}
