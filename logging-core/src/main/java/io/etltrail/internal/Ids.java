package io.etltrail.internal;

import java.security.SecureRandom;
import java.util.UUID;

/** Ids that the client makes, because the database may be down. */
public final class Ids {
    /**
     * The source id that marks an event as carrying a chunk in doubt. It cannot equal that of an ordinary event, which
     * is a name-based UUID.
     */
    public static final UUID CHUNK_IN_DOUBT = new UUID(0, 1);

    private static final SecureRandom RANDOM = new SecureRandom();

    private Ids() {}

    /** A version 7 UUID (RFC 9562): the time in milliseconds, then 74 random bits. */
    public static UUID next() {
        long high = System.currentTimeMillis() << 16 | 0x7000 | RANDOM.nextInt(0x1000);
        long low = RANDOM.nextLong() >>> 2 | Long.MIN_VALUE;
        return new UUID(high, low);
    }
}
