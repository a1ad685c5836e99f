package io.etltrail.cli.internal.web;

import io.etltrail.Status;
import io.etltrail.cli.internal.insight.JobHealth;
import io.etltrail.jdbc.internal.read.Marks;
import io.etltrail.jdbc.internal.read.Runs;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.List;

/** Every job, with what needs attention first, and every watermark. */
final class OverviewPage {

    record Mark(Marks.MarkInfo info) {

        Moment changed() {
            return new Moment(info.changedAt());
        }
    }

    private OverviewPage() {}

    static Page of(Session session) {
        List<JobRow> jobs =
                JobHealth.all(new Runs(session), null).stream().map(JobRow::new).toList();
        List<JobRow> troubled =
                jobs.stream().filter(job -> !job.health().isOk()).toList();
        long running = jobs.stream()
                .filter(job -> job.latest().figures().status() == Status.RUNNING)
                .count();
        String headline = troubled.isEmpty()
                ? "Nothing needs attention"
                : troubled.size() + (troubled.size() == 1 ? " job needs" : " jobs need") + " attention";
        return new Page("overview", "Jobs")
                .with("headline", headline)
                .with("summary", jobs.size() + (jobs.size() == 1 ? " job, " : " jobs, ") + running + " running")
                .withList("troubled", troubled)
                .withList("jobs", jobs)
                .withList(
                        "marks",
                        new Marks(session).list().stream().map(Mark::new).toList())
                .live(15);
    }
}
