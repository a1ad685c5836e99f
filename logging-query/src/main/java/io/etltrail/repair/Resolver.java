package io.etltrail.repair;

import io.etltrail.EtlTrail;
import io.etltrail.Resolution;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.setup.TrailIntegration;
import io.etltrail.internal.setup.TrailSetup;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.resolve.FailureJudge;
import io.etltrail.jdbc.internal.resolve.Resolutions;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.ReadSessions;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.internal.store.RecordCopies;
import io.etltrail.query.internal.store.StoreAccess;
import io.etltrail.spi.StoreSettings;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * Marks failed records as resolved by hand, and stores who did it, when and why. Select the records with a
 * {@code LogReader}. Only the records that are passed in are resolved, not any that have failed since.
 */
public final class Resolver implements AutoCloseable {
    private final StoreAccess store;
    private final Redactor redactor;

    private Resolver(StoreSettings settings, Redactor redactor) {
        store = new StoreAccess(ReadSessions.of(settings, Database.Access.MANAGE), Clock.systemUTC(), () -> {});
        this.redactor = redactor;
    }

    /** Opens a resolver on the trail's store. The secrets that the trail knows are masked in notes. */
    public static Resolver open(EtlTrail trail) {
        return new Resolver(trail.storeSettings(), TrailIntegration.redactorOf(trail.integration()));
    }

    public static Resolver open(StoreSettings settings) {
        return new Resolver(settings, TrailSetup.redactor(settings));
    }

    /** As {@link #resolve(List, String, String)}, in the name of this process's user. */
    public int resolve(List<RecordInfo> failures, String note) {
        return resolve(failures, note, Jvm.OPERATOR);
    }

    /**
     * Resolves the failures, and returns how many it resolved. It skips any record that is not a failure, is already
     * resolved, or has failed again since.
     *
     * @throws io.etltrail.query.StoreUnavailableException if the store cannot be written
     */
    public int resolve(List<RecordInfo> failures, String note, String operator) {
        if (note.isBlank()) {
            throw new IllegalArgumentException("A resolution needs a note that says why.");
        }
        Resolution resolution = new Resolution(
                Resolution.How.BY_HAND,
                store.clock().instant(),
                null,
                null,
                Text.fit(operator, Text.NAME_LIMIT),
                redactor.text(note.strip(), Text.VALUE_LIMIT));
        FailureJudge judge = new FailureJudge();
        AtomicInteger resolved = new AtomicInteger();
        FailureId.inGroups(
                failures.stream()
                        .filter(record -> record.outcome().isFailure())
                        .map(record -> RecordCopies.idOf(record.original()))
                        .toList(),
                (detailId, positions) -> resolved.addAndGet(store.change(session -> Resolutions.store(
                        session,
                        judge
                                .judge(
                                        session,
                                        positions.stream()
                                                .map(at -> new FailureId(detailId, at))
                                                .toList())
                                .entrySet()
                                .stream()
                                .filter(each -> each.getValue().isOpen())
                                .collect(Collectors.toMap(Map.Entry::getKey, each -> resolution))))));
        return resolved.get();
    }

    @Override
    public void close() {
        store.close();
    }
}
