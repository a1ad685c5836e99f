package io.etltrail.query.internal.store;

import io.etltrail.EtlTrailException;
import io.etltrail.jdbc.internal.sql.ReadSessions;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.Page;
import io.etltrail.query.Results;
import io.etltrail.query.StoreUnavailableException;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs each query on a session. It turns failures of the store into {@link StoreUnavailableException}, and lets
 * {@link NotFoundException} pass.
 */
public final class StoreAccess implements AutoCloseable {
    /** An item, with the bookmark that makes the next page start after it. */
    public record Listed<T>(T item, String bookmark) {}

    /** Reads at most {@code limit} items after a bookmark. It returns fewer only at the end. */
    public interface PageQuery<T> {
        List<Listed<T>> read(Queries queries, @Nullable String after, int limit);
    }

    private final ReadSessions sessions;
    private final OwnMasterIds ownIds = new OwnMasterIds();
    private final Clock clock;
    private final Runnable beforeQuestion;
    private final @Nullable OutageGuard guard;

    public StoreAccess(ReadSessions sessions, Clock clock, Runnable beforeQuestion) {
        this(sessions, clock, beforeQuestion, null);
    }

    private StoreAccess(ReadSessions sessions, Clock clock, Runnable beforeQuestion, @Nullable OutageGuard guard) {
        this.guard = guard;
        this.sessions = sessions;
        this.clock = clock;
        this.beforeQuestion = beforeQuestion;
    }

    /** Returns access to the same connections that has an {@link OutageGuard}, and does not flush before a query. */
    public StoreAccess guarded() {
        return guard != null
                ? this
                : new StoreAccess(
                        sessions,
                        clock,
                        () -> {},
                        new OutageGuard(destination(), span -> use(session -> Heartbeats.lapsedWithin(session, span))));
    }

    public String destination() {
        return sessions.destination();
    }

    public Clock clock() {
        return clock;
    }

    public <T> T ask(Function<Queries, T> question) {
        beforeQuestion.run();
        return read(question);
    }

    public <T> Results<T> results(PageQuery<T> query) {
        return (size, start) -> {
            if (size < 1) {
                throw new IllegalArgumentException("A page has at least one item, not " + size + ".");
            }
            // Read one extra item to learn whether there is a next page.
            int limit = Math.min(size, Integer.MAX_VALUE - 1) + 1;
            Function<Queries, List<Listed<T>>> question = queries -> query.read(queries, start, limit);
            List<Listed<T>> found = start == null ? ask(question) : read(question);
            return new Page<>(
                    found.stream().limit(size).map(Listed::item).toList(),
                    found.size() > size ? found.get(size - 1).bookmark() : null);
        };
    }

    /**
     * Runs work that writes, for resolving and repairing. It must be safe to repeat, which happens after a deadlock or
     * on a broken connection.
     */
    public <T> T change(Function<Session, T> work) {
        return use(work);
    }

    private <T> T read(Function<Queries, T> question) {
        Supplier<T> answer = () -> use(session -> question.apply(Queries.on(session, clock, ownIds)));
        return guard == null ? answer.get() : guard.ask(answer);
    }

    private <T> T use(Function<Session, T> work) {
        try {
            return sessions.read(work);
        } catch (NotFoundException e) {
            throw e;
        } catch (EtlTrailException e) {
            throw new StoreUnavailableException(String.valueOf(e.getMessage()), e.getCause());
        }
    }

    @Override
    public void close() {
        sessions.close();
    }
}
