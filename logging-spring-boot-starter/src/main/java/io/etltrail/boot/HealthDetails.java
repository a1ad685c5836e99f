package io.etltrail.boot;

import io.etltrail.EtlTrail;
import io.etltrail.Finding;
import io.etltrail.Health;
import io.etltrail.internal.Jvm;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The details that the health indicator shows. The store is examined in the background, so a probe never hangs on it.
 * The answer includes the time of the last examination, and reports "unknown" in place of healthy if that is too old.
 */
final class HealthDetails {

    private static final Duration REFRESH = Duration.ofMinutes(1);

    /** Longer than {@link #REFRESH}, so that frequent probes of a slow store always find current findings. */
    private static final Duration CURRENT_FOR = Duration.ofMinutes(2);

    /** How long the probe that starts an examination waits for it. Kubernetes gives a probe one second. */
    private static final long PATIENCE_MS = 250;

    private record Examination(Instant startedAt, List<Finding> findings) {}

    private final Supplier<Health> health;
    private final Supplier<List<Finding>> doctor;
    private final InstantSource clock;
    private volatile @Nullable Examination latest;
    private @Nullable Thread examining;
    private Instant lastStart = Instant.EPOCH;

    HealthDetails(EtlTrail trail) {
        this(trail::health, trail::diagnose, InstantSource.system());
    }

    HealthDetails(Supplier<Health> health, Supplier<List<Finding>> doctor, InstantSource clock) {
        this.health = health;
        this.doctor = doctor;
        this.clock = clock;
    }

    Map<String, Object> now() {
        Health now = health.get();
        boolean hasStore = !now.logs().isEmpty();
        if (hasStore) {
            awaitBriefly(examineIfDue());
        }
        Examination examination = latest;
        boolean isCurrent = examination != null && isWithin(CURRENT_FOR, examination.startedAt());
        List<Finding> findings = examination == null ? List.of() : examination.findings();
        boolean isUnknown = now.isSound() && hasStore && !isCurrent;
        boolean isSound = now.isSound() && findings.stream().allMatch(finding -> finding.mend() == null);
        return Map.of(
                "sound",
                isUnknown ? "unknown" : isSound,
                "journal",
                Objects.requireNonNullElse(now.journalFault(), "works"),
                "lostEntries",
                now.lostEntries(),
                "deletions",
                now.deletions(),
                "logs",
                now.logs(),
                "examinedAt",
                examination == null ? "never" : examination.startedAt().toString(),
                "findingsAreCurrent",
                isCurrent,
                "findings",
                findings);
    }

    /** Returns the thread, if this call has started one. */
    private synchronized @Nullable Thread examineIfDue() {
        if (isWithin(REFRESH, lastStart) || (examining != null && examining.isAlive())) {
            return null;
        }
        Instant start = clock.instant();
        lastStart = start;
        examining = Jvm.startDaemon("etltrail-doctor", () -> latest = new Examination(start, doctor.get()));
        return examining;
    }

    private boolean isWithin(Duration age, Instant time) {
        return Duration.between(time, clock.instant()).abs().compareTo(age) <= 0; // The clock may have been set back.
    }

    private static void awaitBriefly(@Nullable Thread examination) {
        try {
            if (examination != null) {
                examination.join(PATIENCE_MS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
