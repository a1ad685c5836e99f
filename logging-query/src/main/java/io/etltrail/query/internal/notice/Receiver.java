package io.etltrail.query.internal.notice;

import io.etltrail.Notice;

/** Where notices go. */
public interface Receiver {
    /** An id that is the same in every process that sends to this receiver. It reveals no secret. */
    String id();

    /** The name to use in warnings. */
    String name();

    /** Returns once the receiver has accepted the notice. It throws if that fails or times out. */
    void send(Notice notice) throws Exception;
}
