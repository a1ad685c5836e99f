package io.etltrail.cli.internal.web;

import io.etltrail.cli.internal.insight.MeasuredRun;
import io.etltrail.jdbc.internal.read.RunInfo;
import java.util.List;

/** A run on a page. Links carry its run id, which no purge or other store can give to another run. */
record RunRow(RunInfo info, List<String> unusual) {

    static RunRow of(RunInfo run) {
        return new RunRow(run, List.of());
    }

    static RunRow of(MeasuredRun measured) {
        return new RunRow(measured.run(), measured.unusual());
    }

    int number() {
        return info.masterId();
    }

    String job() {
        return info.job();
    }

    Figures figures() {
        return new Figures(info.progress());
    }

    String link() {
        return Query.link("run", "id", info.runId());
    }

    String jobLink() {
        return Query.link("job", "name", info.job());
    }

    String rejectsLink() {
        return Query.link("rejects", "run", info.runId());
    }

    /** For a bar's tooltip, and for a screen reader. */
    String summary() {
        Moment started = figures().started();
        return "Run " + number() + ", " + figures().status() + (started == null ? "" : ", " + started.full()) + ", "
                + figures().elapsed() + ", " + info.progress().counts()
                + (unusual.isEmpty() ? "" : " (" + String.join(", ", unusual) + ")");
    }
}
