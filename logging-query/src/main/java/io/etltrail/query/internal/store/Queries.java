package io.etltrail.query.internal.store;

import io.etltrail.jdbc.internal.sql.Session;
import java.time.Clock;
import java.time.Instant;

/** All queries on one session, for one call of the reader. {@code now} is the time of that call. */
public record Queries(
        Instant now,
        RunQueries runs,
        StepQueries steps,
        CheckQueries checks,
        EventQueries events,
        RecordQueries records,
        KeptInputQueries inputs,
        ResolutionQueries resolutions,
        WatermarkQueries watermarks,
        SummaryQueries summaries,
        NearKeys nearKeys,
        GapQueries gaps) {

    public static Queries on(Session session, Clock clock, OwnMasterIds own) {
        Instant now = clock.instant();
        RunQueries runs = new RunQueries(session, now, own);
        return new Queries(
                now,
                runs,
                new StepQueries(session, now),
                new CheckQueries(session, runs),
                new EventQueries(session),
                new RecordQueries(session),
                new KeptInputQueries(session),
                new ResolutionQueries(session, runs),
                new WatermarkQueries(session),
                new SummaryQueries(session, runs),
                new NearKeys(session),
                new GapQueries(session, runs));
    }
}
