package io.etltrail.internal.delivery;

import io.etltrail.internal.Notices;
import io.etltrail.internal.policy.Redactor;

/** Clean-up that must not keep the rest of the clean-up from happening. */
final class Quietly {

    private Quietly() {}

    interface Action {
        void run() throws Exception;
    }

    static void close(AutoCloseable resource) {
        run("close " + resource.getClass().getSimpleName(), resource::close);
    }

    static void run(String what, Action action) {
        try {
            action.run();
        } catch (Exception | Error e) {
            Notices.warn("Could not " + what + ": " + Redactor.PLAIN.rootCause(e));
        }
    }
}
