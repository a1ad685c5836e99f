package io.etltrail.query.internal.store;

import io.etltrail.Breach;
import io.etltrail.Outcome;
import io.etltrail.Total;
import io.etltrail.jdbc.internal.sql.EarlierLoads;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.EarlierLoad;
import io.etltrail.query.RunInfo;
import io.etltrail.query.TotalInfo;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Finds a run's breaches, its control totals, and those of its files that an earlier run had loaded. */
public final class CheckQueries {

    private final Session session;
    private final RunQueries runs;

    private record File(int detailId, String source, String checksum) {}

    CheckQueries(Session session, RunQueries runs) {
        this.session = session;
        this.runs = runs;
    }

    /** Orders the breaches by step, since step ids rise with time. The run's own breaches come last. */
    public List<Breach> breaches(RunInfo run) {
        return session.list(
                "SELECT * FROM ${s}etl_breach_log WHERE run_id = ?"
                        + " ORDER BY CASE WHEN scope_id = run_id THEN 1 ELSE 0 END, scope_id, breach_number",
                row -> new Breach(
                        row.optionalText("step_name"),
                        row.text("expectation"),
                        row.text("expected"),
                        row.text("actual")),
                run.runId());
    }

    public List<TotalInfo> totals(RunInfo run) {
        return session
                .list(
                        "SELECT t.step_name, x.* FROM ${s}etl_step_log t ${thenJoin} ${s}etl_total_log x"
                                + " ON x.detail_id = t.detail_id WHERE t.master_id = ?",
                        row -> new TotalInfo(row.integer("detail_id"), row.text("step_name"), total(row)),
                        run.masterId())
                .stream()
                .sorted(Comparator.comparingInt(TotalInfo::detailId)
                        .thenComparing(info -> info.total().name())
                        .thenComparing(info -> info.total().outcome()))
                .toList();
    }

    public List<EarlierLoad> earlierLoads(RunInfo run, int limit) {
        List<File> files = session.list(
                "SELECT x.* FROM ${s}etl_step_log t ${thenJoin} ${s}etl_source_log x ON x.detail_id = t.detail_id"
                        + " WHERE t.master_id = ? AND x.sha256 IS NOT NULL ORDER BY x.detail_id, x.source_name",
                row -> new File(row.integer("detail_id"), row.text("source_name"), row.text("sha256")),
                run.masterId());
        List<EarlierLoad> loads = new ArrayList<>();
        for (int i = 0; i < files.size() && loads.size() < limit; i++) {
            File file = files.get(i);
            new EarlierLoads(session)
                    .before(run.job(), file.checksum(), run.masterId(), file.detailId())
                    .flatMap(runs::byId)
                    .ifPresent(earlier -> loads.add(new EarlierLoad(file.detailId(), file.source(), earlier)));
        }
        return loads;
    }

    private static Total total(ResultRow row) {
        return new Total(
                row.text("total_name"),
                Outcome.valueOf(row.text("outcome")),
                new BigDecimal(Objects.requireNonNullElse(row.optionalText("amount_text"), "0")),
                row.number("records_summed"),
                row.number("records_left_out"));
    }
}
