package io.etltrail.internal.delivery;

import io.etltrail.internal.Notices;
import io.etltrail.internal.policy.Redactor;

/** Clean-up that must not keep the rest of the clean-up from happening. */
final class Quietly {

    private Quietly() {}

    static void close(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception | Error e) {
            Notices.warn("Could not close " + resource.getClass().getSimpleName() + ": " + Redactor.PLAIN.rootCause(e));
        }
    }
}
