package io.etltrail.internal.watch.sql;

import io.etltrail.internal.watch.sql.SqlStatement.Action;
import io.etltrail.internal.watch.sql.SqlStatement.Trait;
import io.etltrail.internal.watch.sql.SqlStatement.Write;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the tables that one statement writes, creates or drops. {@link ReadScanner} finds those that it reads. */
final class TableScanner {

    private static final Set<Change> INSERT = Set.of(Change.INSERT);
    private static final Set<Change> UPDATE = Set.of(Change.UPDATE);
    private static final Set<Change> DELETE = Set.of(Change.DELETE);
    private static final Set<Change> UPSERT = Set.of(Change.INSERT, Change.UPDATE);
    private static final Set<Change> ANY = Set.of(Change.values());

    private static final Set<String> MODIFIERS =
            Set.of("low_priority", "high_priority", "delayed", "quick", "ignore", "only");
    private static final Set<String> TABLE_OPTIONS =
            Set.of("or", "replace", "global", "local", "temp", "temporary", "unlogged", "memory", "cached");

    private final Syntax syntax;
    private final ReadScanner reads = new ReadScanner(group -> query(group, false));
    private final List<Write> writes = new ArrayList<>();
    private final List<TableRef> defined = new ArrayList<>();
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private boolean isUnderstood = true;

    TableScanner(Syntax syntax) {
        this.syntax = syntax;
    }

    /** Whether another statement that may write follows without a semicolon, as SQL Server allows. */
    static boolean hasWriteAhead(TokenCursor sql) {
        return List.of("insert", "update", "delete", "merge", "truncate", "exec", "execute", "commit", "rollback")
                .stream()
                .anyMatch(sql::has);
    }

    SqlStatement dataStatement(TokenCursor sql) {
        if (SequenceTables.isUsedBy(sql.copy())) {
            return SqlStatement.of(Action.NONE);
        }
        TokenCursor rest = sql.copy();
        String verb = rest.next().word();
        if (syntax == Syntax.SQL_SERVER && !verb.equals("merge") && !verb.equals("with") && hasWriteAhead(rest)) {
            return SqlStatement.of(Action.OPAQUE);
        }
        query(sql, true);
        return statement();
    }

    SqlStatement create(TokenCursor sql) {
        traits.add(Trait.DDL);
        List<String> options = sql.takeAny(TABLE_OPTIONS);
        if (sql.take("table")) {
            sql.take("if", "not", "exists");
            TableRef table = created(sql, options);
            if (sql.has("on", "commit", "drop")) {
                traits.add(Trait.DROPPED_AT_COMMIT);
            }
            boolean isFilled = sql.skipPast("as") || sql.has("select");
            if (isFilled && !sql.has("with", "no", "data")) {
                write(table, INSERT, true);
                query(sql, false);
            }
        }
        return statement();
    }

    SqlStatement drop(TokenCursor sql) {
        traits.add(Trait.DDL);
        if (sql.take("temporary")) {
            traits.add(Trait.TEMPORARY);
        }
        if (sql.take("table")) {
            sql.take("if", "exists");
            traits.add(Trait.DROPS_TABLE);
            defined.addAll(sql.names());
        }
        return statement();
    }

    SqlStatement truncate(TokenCursor sql) {
        traits.add(Trait.DDL);
        sql.take("table");
        sql.names().forEach(table -> write(table, DELETE, false));
        return statement();
    }

    /** PostgreSQL's COPY, to or from a file of the server. */
    SqlStatement copy(TokenCursor sql) {
        if (sql.peek().isGroup()) {
            query(new TokenCursor(sql.next().inner()), false);
        } else if (sql.has("to")) {
            sql.names().forEach(reads::add);
        } else {
            write(sql.name(), INSERT, true);
        }
        return statement();
    }

    /** MySQL's LOAD DATA and LOAD XML. */
    SqlStatement load(TokenCursor sql) {
        boolean replaces = sql.has("replace", "into");
        write(sql.skipPast("into", "table") ? sql.name() : null, replaces ? ANY : INSERT, !replaces);
        return statement();
    }

    private SqlStatement statement() {
        if (reads.usesDiagnostics()) {
            traits.add(Trait.READS_DIAGNOSTICS);
        }
        List<TableRef> read = reads.tables();
        Action action;
        if (!isUnderstood) {
            return SqlStatement.of(Action.OPAQUE, traits.toArray(Trait[]::new));
        } else if (!writes.isEmpty()) {
            action = Action.WRITE;
        } else if (!read.isEmpty()) {
            action = Action.READ;
        } else {
            // A query that reads no table but calls a user's function may write, since that is how PostgreSQL runs a
            // routine.
            action = reads.callsUnknownFunction() ? Action.OPAQUE : Action.NONE;
        }
        return new SqlStatement(action, List.copyOf(writes), read, List.copyOf(defined), "", traits);
    }

    /** Scans a statement or the contents of parentheses. Only the main statement has an update count. */
    private void query(TokenCursor sql, boolean isMain) {
        int outerNames = reads.commonTables(sql);
        TokenCursor rest = sql.copy();
        String verb = rest.next().word();
        // INSERT and REPLACE are also functions on strings.
        switch (rest.peek().isGroup() && !isMain ? "" : verb) {
            case "insert", "replace", "upsert" -> insert(verb, rest, isMain);
            case "update" -> update(rest, isMain);
            case "delete" -> delete(rest, isMain);
            case "merge" -> merge(rest, isMain);
            default -> select(sql, isMain);
        }
        reads.forgetCommonTables(outerNames);
    }

    private void select(TokenCursor sql, boolean isMain) {
        TokenCursor into = sql.copy();
        if (isMain && syntax != Syntax.MYSQL && into.skipPast("into")) {
            List<String> options = into.takeAny(TABLE_OPTIONS);
            into.take("table");
            write(created(into, options), INSERT, true);
        }
        TokenCursor delta = sql.copy();
        if (isMain && sql.take("select") && isPlainColumnList(sql.copy()) && delta.skipPast("from")) {
            // H2 and Db2 return a write's rows as SELECT columns FROM FINAL TABLE (write).
            if (delta.peek(1).is("table")
                    && delta.peek(2).isGroup()
                    && !delta.peek(4).isName()) {
                query(
                        new TokenCursor(delta.peek(2).inner()),
                        !delta.peek(3).is("where") && !delta.peek(3).is("limit"));
                return;
            }
        }
        reads.scan(sql, sql.peek(-1).is("select"));
    }

    private static boolean isPlainColumnList(TokenCursor sql) {
        while (sql.hasNext() && !sql.peek().is("from")) {
            Token token = sql.next();
            if (token.isGroup() || token.is("distinct") || token.is("top")) {
                return false;
            }
        }
        return true;
    }

    private void insert(String verb, TokenCursor sql, boolean isMain) {
        String onConflict = conflictClause(sql);
        boolean ignores = sql.takeAny(MODIFIERS).contains("ignore") || onConflict.equals("ignore");
        isUnderstood &= !sql.take("all") && !sql.take("first");
        sql.take("into");
        TableRef table = sql.name();
        boolean replaces = verb.equals("replace") || onConflict.equals("replace");
        boolean onDuplicate = sql.has("on", "duplicate", "key");
        boolean updates = onDuplicate || verb.equals("upsert") || sql.has("do", "update");
        write(table, replaces ? ANY : updates ? UPSERT : INSERT, isMain);
        if (isMain) {
            int rows = valueRows(sql.copy());
            if (rows == 1) {
                traits.add(Trait.ONE_ROW);
            }
            if (rows > 0 && !ignores && !replaces && !updates && !sql.has("do", "nothing")) {
                traits.add(Trait.ALWAYS_INSERTS);
            }
            if (onDuplicate || (replaces && syntax != Syntax.SQLITE)) {
                traits.add(Trait.COUNTS_TWICE);
            }
        }
        reads.scan(sql, false);
    }

    /** How many rows an INSERT lists: 0 if they come from a query, and 2 for any number above 1. */
    private static int valueRows(TokenCursor sql) {
        while (sql.hasNext()) {
            switch (sql.next().word()) {
                case "select", "union", "on" -> {
                    return 0;
                }
                case "set" -> {
                    return 1;
                }
                case "values", "value" -> {
                    if (sql.peek().isGroup()
                            || sql.peek().is("row")
                            || sql.peek(-2).is("default")) {
                        sql.take("row");
                        return sql.peek(1).is(",") || sql.has("union") ? 2 : 1;
                    }
                }
                default -> {}
            }
        }
        return 0;
    }

    /** SQLite's OR IGNORE, OR REPLACE and the like. */
    private String conflictClause(TokenCursor sql) {
        String resolution = sql.take("or") ? sql.next().word() : "";
        if (resolution.equals("fail")) {
            traits.add(Trait.NOT_ATOMIC);
        }
        return resolution;
    }

    private void update(TokenCursor sql, boolean isMain) {
        boolean replaces = conflictClause(sql).equals("replace");
        skipModifiers(sql);
        TokenCursor assignments = sql.copy();
        isUnderstood &= assignments.skipPast("set");
        List<ReadScanner.Source> joined = reads.sources(sql);
        List<ReadScanner.Source> from = reads.scan(sql, true);
        List<TableRef> targets = new ArrayList<>();
        if (joined.size() == 1) {
            TableRef named = joined.get(0).table();
            targets.add(syntax == Syntax.SQL_SERVER ? ReadScanner.resolve(named, from) : named);
        } else {
            // MySQL updates those of the joined tables whose columns are set.
            Set<String> owners = ownersOfAssignedColumns(assignments);
            for (ReadScanner.Source source : joined) {
                if ((owners.contains("") || owners.contains(source.alias())) && !targets.contains(source.table())) {
                    targets.add(source.table());
                }
                reads.add(source.table());
            }
        }
        writeAll(targets, replaces ? Set.of(Change.UPDATE, Change.DELETE) : UPDATE, isMain);
    }

    /** The qualifier of each column that is set, which is empty for a column that has none. */
    private static Set<String> ownersOfAssignedColumns(TokenCursor sql) {
        Set<String> owners = new HashSet<>();
        do {
            TableRef column = sql.name();
            if (column != null && sql.peek().is("=")) {
                owners.add(column.schema());
            }
        } while (sql.skipPast(","));
        return owners;
    }

    private void delete(TokenCursor sql, boolean isMain) {
        skipModifiers(sql);
        sql.take("from");
        List<TableRef> named = sql.names();
        List<ReadScanner.Source> from = reads.scan(sql, true);
        writeAll(named.stream().map(name -> ReadScanner.resolve(name, from)).toList(), DELETE, isMain);
    }

    private void merge(TokenCursor sql, boolean isMain) {
        skipModifiers(sql);
        sql.take("into");
        sql.take("only");
        TableRef table = sql.name();
        Set<Change> changes = EnumSet.noneOf(Change.class);
        for (Change change : Change.values()) {
            if (sql.has(change.name().toLowerCase(Locale.ROOT))) {
                changes.add(change);
            }
        }
        // H2's MERGE INTO table KEY (columns) has no WHEN clause.
        write(table, changes.isEmpty() ? UPSERT : changes, isMain);
        reads.scan(sql, true);
    }

    private static void skipModifiers(TokenCursor sql) {
        sql.takeAny(MODIFIERS);
        if (sql.peek().is("top") && sql.peek(1).isGroup()) {
            sql.next();
            sql.next();
            sql.take("percent");
        }
    }

    private @Nullable TableRef created(TokenCursor sql, List<String> options) {
        traits.add(Trait.CREATES_TABLE);
        if (options.contains("temp") || options.contains("temporary")) {
            traits.add(Trait.TEMPORARY);
        }
        TableRef table = sql.name();
        if (table != null) {
            defined.add(table);
        }
        return table;
    }

    private void writeAll(List<TableRef> tables, Set<Change> changes, boolean isMain) {
        isUnderstood &= !tables.isEmpty();
        tables.forEach(table -> write(table, changes, isMain && tables.size() == 1));
    }

    private void write(@Nullable TableRef table, Set<Change> changes, boolean isCounted) {
        // SQL Server can write through a common table expression, whose name is not that of the real table.
        if (table == null || (syntax == Syntax.SQL_SERVER && reads.isCommonTable(table))) {
            isUnderstood = false;
        } else {
            writes.add(new Write(table, changes, isCounted));
        }
    }
}
