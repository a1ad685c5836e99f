package io.etltrail.jdbc.internal.write;

import io.etltrail.FileForm;
import io.etltrail.internal.FileForms;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.RecordInput;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the inputs of failed records and the formats of their files. Both are UTF-8 bytes, which any database stores
 * unchanged.
 */
final class KeptInputTable {

    private final Session session;
    private final int detailId;
    private final Map<FileForm, Long> formRefs = new HashMap<>();

    KeptInputTable(Session session, int detailId) {
        this.session = session;
        this.detailId = detailId;
    }

    void insert(List<SlottedRow> failures) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (SlottedRow failure : failures) {
            RecordInput input = failure.row().input();
            if (input != null) {
                rows.add(new @Nullable Object[] {
                    detailId,
                    failure.row().position(),
                    input.form().name(),
                    FreeText.of(input.typeName()),
                    input.file() == null ? null : formRefs.computeIfAbsent(input.file(), this::findOrAdd),
                    input.content().getBytes(StandardCharsets.UTF_8)
                });
            }
        }
        if (!rows.isEmpty()) {
            session.batch(
                    "INSERT INTO ${s}etl_kept_input (detail_id, record_position, form, type_name, form_ref, content)"
                            + " VALUES (?, ?, ?, ?, ?, ?)",
                    rows,
                    session::bindAll);
        }
    }

    private long findOrAdd(FileForm form) {
        String description = String.valueOf(Json.write(FileForms.toValues(form)));
        long ref = NameRefs.of(description);
        String find = "SELECT form_ref FROM ${s}etl_file_form WHERE detail_id = ? AND form_ref = ?";
        if (session.number(find, detailId, ref).isEmpty()) {
            session.update(
                    "INSERT INTO ${s}etl_file_form (detail_id, form_ref, description) VALUES (?, ?, ?)",
                    detailId,
                    ref,
                    description.getBytes(StandardCharsets.UTF_8));
        }
        return ref;
    }
}
