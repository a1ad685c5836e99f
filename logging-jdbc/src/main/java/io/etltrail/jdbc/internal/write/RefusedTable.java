package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.journal.EntryCodec;
import io.etltrail.jdbc.internal.sql.Encoding;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.SetAsideNotes;
import io.etltrail.spi.Entry;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one log and one journal in {@code etl_refused}. Each contains one entry as bytes in the journal's
 * encoding, so the database cannot refuse its contents. An entry that is too large for one statement continues in the
 * following rows.
 */
final class RefusedTable {

    private static final String OURS = " WHERE log_name = ? AND journal_id = ?";

    /** SQLite reuses the ids of deleted rows, so the time is needed to exclude newer rows. */
    private static final String IN_RANGE = OURS + " AND refused_id BETWEEN ? AND ? AND refused_at <= ?";

    private static final int ROWS_A_PAGE = 1_000;
    private static final int BYTES_A_PAGE = 2 << 20;

    private final String log;
    private final UUID journal;

    /** An entry, and the rows that contain it. */
    record SetAside(Entry entry, long firstId, long lastId, int rows, Instant at) {}

    /** An entry that stays set aside, with the database's reason for refusing it. */
    record Refused(SetAside row, String reason) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Piece(Entry entry, byte[] bytes, boolean isLast) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record StoredPiece(long id, byte[] bytes, boolean isLast, Instant at) {}

    RefusedTable(String log, UUID journal) {
        this.log = log;
        this.journal = journal;
    }

    /** The journals of which the log has rows set aside, the oldest first. */
    static List<UUID> journals(Session session, String log) {
        return session.list(
                "SELECT journal_id FROM ${s}etl_refused WHERE log_name = ? GROUP BY journal_id ORDER BY MIN(refused_id)",
                row -> UUID.fromString(row.text("journal_id")),
                log);
    }

    UUID journal() {
        return journal;
    }

    /** Adds entries and marks them as not yet tried. Each may have at most one record. */
    void add(Session session, List<Entry> entries, Map<String, String> settings, Encoding encoding) {
        int pieceSize = (int) (session.bytesARoundTrip() / 8);
        FreeText settingsJson = encoded(Json.write(settings), encoding);
        Instant now = session.now();
        // The pieces are made as they are sent, so that the batch is not in memory a second time.
        Stream<Piece> pieces = entries.stream().flatMap(entry -> pieces(entry, pieceSize));
        session.batch(
                "INSERT INTO ${s}etl_refused (log_name, log_settings, journal_id, run_id, record_key, error_message,"
                        + " entry, refused_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                pieces.iterator(),
                (insert, piece) -> {
                    Source source = SubstituteEntries.sourceOf(piece.entry());
                    String key = piece.entry() instanceof RecordsEntry records
                            ? records.rows().get(0).key()
                            : null;
                    session.bindAll(
                            insert,
                            log,
                            settingsJson,
                            journal,
                            source == null ? null : source.runId(),
                            key == null ? null : encoding.name(key),
                            piece.isLast() ? SetAsideNotes.UNTRIED : SetAsideNotes.CONTINUED,
                            piece.bytes(),
                            now);
                });
        recount(session, entries);
    }

    /** Returns an id just before the first untried entry, or nothing if all have been tried. */
    Optional<Long> beforeUntried(Session session) {
        return session.number(
                        "SELECT MIN(refused_id) FROM ${s}etl_refused" + OURS + " AND error_message = ?",
                        log,
                        journal,
                        SetAsideNotes.UNTRIED)
                .map(untried -> session.number(
                                "SELECT MAX(refused_id) FROM ${s}etl_refused" + OURS
                                        + " AND refused_id < ? AND error_message <> ?",
                                log,
                                journal,
                                untried,
                                SetAsideNotes.CONTINUED)
                        .orElse(0L));
    }

    /** Returns the entries after the given id, limited in number and size. */
    List<SetAside> page(Session session, long after) {
        List<SetAside> page = new ArrayList<>();
        List<StoredPiece> open = new ArrayList<>();
        long reached = after;
        List<StoredPiece> pieces;
        do {
            pieces = piecesAfter(session, reached);
            for (StoredPiece piece : pieces) {
                reached = piece.id();
                open.add(piece);
                if (piece.isLast()) {
                    page.add(joined(open));
                    open.clear();
                }
            }
        } while (page.isEmpty() && !pieces.isEmpty());
        return page;
    }

    /** Deletes consecutive entries. Returns false if another process has already deleted any of them. */
    boolean delete(Session session, List<SetAside> part) {
        int deleted = session.update(
                "DELETE FROM ${s}etl_refused" + IN_RANGE,
                log,
                journal,
                part.get(0).firstId(),
                part.get(part.size() - 1).lastId(),
                part.stream().map(SetAside::at).max(Comparator.naturalOrder()).orElseThrow());
        return deleted == part.stream().mapToInt(SetAside::rows).sum();
    }

    /** Overwrites an entry in its own rows, so that it keeps its place in the order. */
    void replace(Session session, SetAside old, Entry entry) {
        byte[] bytes = EntryCodec.encode(entry);
        List<Long> ids = session.list(
                "SELECT refused_id FROM ${s}etl_refused" + IN_RANGE + " ORDER BY refused_id",
                row -> row.number("refused_id"),
                log,
                journal,
                old.firstId(),
                old.lastId(),
                old.at());
        for (int i = 0; i < ids.size(); i++) {
            byte[] piece =
                    Arrays.copyOfRange(bytes, bytes.length * i / ids.size(), bytes.length * (i + 1) / ids.size());
            session.update("UPDATE ${s}etl_refused SET entry = ? WHERE refused_id = ?", piece, ids.get(i));
        }
    }

    /** Notes why each entry was refused. */
    void explain(Session session, List<Refused> refused, Encoding encoding) {
        session.batch("UPDATE ${s}etl_refused SET error_message = ?" + IN_RANGE, refused, (update, each) -> {
            SetAside row = each.row();
            session.bindAll(
                    update, encoded(each.reason(), encoding), log, journal, row.lastId(), row.lastId(), row.at());
        });
        recount(session, refused.stream().map(each -> each.row().entry()).toList());
    }

    /** Updates has_refused for the entries' runs. A run's log is incomplete while any of its rows are set aside. */
    void recount(Session session, List<Entry> entries) {
        if (log.equals(StoreLog.NAME)) {
            entries.stream()
                    .flatMap(entry -> Stream.ofNullable(SubstituteEntries.sourceOf(entry)))
                    .map(Source::runId)
                    .distinct()
                    .sorted()
                    .forEach(run -> session.update(
                            "UPDATE ${s}etl_run_log SET has_refused = CASE WHEN EXISTS (SELECT 1 FROM ${s}etl_refused"
                                    + " WHERE run_id = ? AND log_name = ?) THEN 1 ELSE 0 END WHERE run_id = ?",
                            run,
                            log,
                            run));
        }
    }

    private List<StoredPiece> piecesAfter(Session session, long after) {
        long last = after;
        long bytes = 0;
        for (Map.Entry<Long, Long> size : session.list(
                "SELECT refused_id, ${byteLength:entry} AS size_bytes FROM ${s}etl_refused" + OURS
                        + " AND refused_id > ? ORDER BY refused_id ${first:" + ROWS_A_PAGE + "}",
                row -> Map.entry(row.number("refused_id"), row.number("size_bytes")),
                log,
                journal,
                after)) {
            if (bytes < BYTES_A_PAGE) {
                last = size.getKey();
                bytes += size.getValue();
            }
        }
        if (last == after) {
            return List.of();
        }
        List<StoredPiece> pieces = session.list(
                "SELECT refused_id, entry, error_message, refused_at FROM ${s}etl_refused" + OURS
                        + " AND refused_id > ? AND refused_id <= ? ORDER BY refused_id",
                row -> new StoredPiece(
                        row.number("refused_id"),
                        Objects.requireNonNull(row.bytes("entry")),
                        !row.text("error_message").equals(SetAsideNotes.CONTINUED),
                        row.time("refused_at")),
                log,
                journal,
                after,
                last);
        return pieces.isEmpty() ? piecesAfter(session, last) : pieces; // Empty if another process took them.
    }

    private static @Nullable FreeText encoded(@Nullable String text, Encoding encoding) {
        return text == null ? null : FreeText.of(encoding.text(new FreeText(text, Integer.MAX_VALUE)));
    }

    private static Stream<Piece> pieces(Entry entry, int size) {
        byte[] bytes = EntryCodec.encode(entry);
        return Stream.iterate(0, from -> from < bytes.length, from -> from + size)
                .map(from -> {
                    int to = Math.min(bytes.length, from + size);
                    return new Piece(entry, Arrays.copyOfRange(bytes, from, to), to == bytes.length);
                });
    }

    private static SetAside joined(List<StoredPiece> pieces) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        pieces.forEach(piece -> bytes.writeBytes(piece.bytes()));
        StoredPiece last = pieces.get(pieces.size() - 1);
        return new SetAside(
                EntryCodec.decode(bytes.toByteArray()), pieces.get(0).id(), last.id(), pieces.size(), last.at());
    }
}
