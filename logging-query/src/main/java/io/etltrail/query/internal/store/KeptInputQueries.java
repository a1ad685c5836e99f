package io.etltrail.query.internal.store;

import io.etltrail.FileForm;
import io.etltrail.internal.FileForms;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.query.KeptInput;
import io.etltrail.query.KeptInputCounts;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RunInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Finds the kept inputs of failed records. */
public final class KeptInputQueries {

    private static final int POSITIONS_A_QUERY = 500;

    private final Session session;

    KeptInputQueries(Session session) {
        this.session = session;
    }

    public Map<RecordInfo, KeptInput> of(List<RecordInfo> records) {
        Map<Integer, Map<Long, KeptInput>> byStep = new HashMap<>();
        records.stream()
                .map(RecordInfo::original)
                .collect(Collectors.groupingBy(
                        RecordInfo::detailId, Collectors.mapping(RecordInfo::position, Collectors.toList())))
                .forEach((detailId, positions) -> byStep.put(detailId, at(detailId, positions)));
        Map<RecordInfo, KeptInput> found = new LinkedHashMap<>();
        for (RecordInfo record : records) {
            KeptInput input = byStep.getOrDefault(record.original().detailId(), Map.of())
                    .get(record.original().position());
            if (input != null) {
                found.put(record, input);
            }
        }
        return found;
    }

    /** The counts are all zero if the user may not read the inputs, which a DBA may well forbid. */
    public KeptInputCounts count(RunInfo run) {
        try {
            return countInSteps(run.masterId());
        } catch (DataAccessException e) {
            return new KeptInputCounts(0, 0, List.of());
        }
    }

    /** Why a step has not kept some inputs. */
    public List<String> reasons(int detailId) {
        return session.list(
                "SELECT content FROM ${s}etl_kept_input WHERE detail_id = ? AND form = 'NONE' ORDER BY record_position",
                row -> row.utf8("content"),
                detailId);
    }

    /** The step's name, or for a partition the name of its worker step. */
    public String stepName(int detailId) {
        return session.first(
                        "SELECT COALESCE(partition_of, step_name) AS worker FROM ${s}etl_step_log WHERE detail_id = ?",
                        row -> row.text("worker"),
                        detailId)
                .orElse("");
    }

    private KeptInputCounts countInSteps(int masterId) {
        Map<Integer, Long> failures = new TreeMap<>();
        // Repair steps are left out, because their records share the inputs of the original failures.
        session.each(
                "SELECT t.* FROM ${s}etl_step_log t WHERE t.master_id = ?"
                        + " AND NOT EXISTS (SELECT 1 FROM ${s}etl_claim c WHERE c.repair_detail_id = t.detail_id)"
                        + " AND (SELECT MIN(k.record_position) FROM ${s}etl_kept_input k WHERE k.detail_id = t.detail_id) > 0",
                row -> failures.put(row.integer("detail_id"), row.counts(true).failures()),
                masterId);
        long kept = 0;
        long notKept = 0;
        Set<String> reasons = new LinkedHashSet<>();
        for (Map.Entry<Integer, Long> step : failures.entrySet()) {
            long ofStep = session.number(
                            "SELECT COUNT(*) FROM ${s}etl_kept_input WHERE detail_id = ? AND form <> 'NONE'",
                            step.getKey())
                    .orElse(0L);
            kept += ofStep;
            notKept += Math.max(0, step.getValue() - ofStep);
            reasons.addAll(reasons(step.getKey()));
        }
        return new KeptInputCounts(kept, notKept, List.copyOf(reasons));
    }

    private Map<Long, KeptInput> at(int detailId, List<Long> positions) {
        Map<Long, KeptInput> found = new HashMap<>();
        Map<Long, FileForm> forms = new HashMap<>();
        for (List<Long> some : Sql.inGroups(positions, POSITIONS_A_QUERY)) {
            List<Object> values = new ArrayList<>(some);
            String query = "SELECT * FROM ${s}etl_kept_input WHERE record_position IN (" + Sql.marks(some.size())
                    + ") AND detail_id = ? AND form <> 'NONE'";
            values.add(detailId);
            for (Stored stored : session.listByIndex(query, Stored::of, values.toArray())) {
                Long ref = stored.formRef();
                FileForm form = ref == null ? null : forms.computeIfAbsent(ref, unused -> form(detailId, ref));
                if (ref == null || form != null) { // The form is missing if a purge has just deleted it.
                    found.put(stored.position(), new KeptInput(stored.content(), stored.typeName(), form));
                }
            }
        }
        return found;
    }

    private @Nullable FileForm form(int detailId, long ref) {
        return session.first(
                        "SELECT description FROM ${s}etl_file_form WHERE detail_id = ? AND form_ref = ?",
                        row -> FileForms.of(Json.read(row.utf8("description"))),
                        detailId,
                        ref)
                .orElse(null);
    }

    private record Stored(
            long position,
            String content,
            @Nullable String typeName,
            @Nullable Long formRef) {
        static Stored of(ResultRow row) {
            return new Stored(
                    row.number("record_position"),
                    row.utf8("content"),
                    row.optionalText("type_name"),
                    row.optionalNumber("form_ref"));
        }
    }
}
