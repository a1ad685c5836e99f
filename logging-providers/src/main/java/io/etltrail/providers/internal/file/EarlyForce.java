package io.etltrail.providers.internal.file;

import io.etltrail.internal.Jvm;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Has the disk take the start of a large batch while its rest is being formatted, so that the last force is short. */
final class EarlyForce {

    private static final int EVERY_BYTES = 2 * 1024 * 1024;

    private CompletableFuture<Void> forced = CompletableFuture.completedFuture(null);
    private long unforced;

    void wrote(FileChannel file, int bytes) throws IOException {
        unforced += bytes;
        if (unforced >= EVERY_BYTES && forced.isDone()) {
            await();
            unforced = 0;
            CompletableFuture<Void> next = new CompletableFuture<>();
            Jvm.startDaemon("etltrail-force", () -> {
                try {
                    file.force(false);
                    next.complete(null);
                } catch (IOException | RuntimeException | Error e) {
                    next.completeExceptionally(e);
                }
            });
            forced = next;
        }
    }

    /** Linux reports a failed write to one force only, so a later one that succeeds proves nothing. */
    void await() throws IOException {
        try {
            forced.join();
        } catch (CompletionException e) {
            throw new IOException(e.getCause());
        }
    }
}
