package io.etltrail.internal.watch.sql;

import io.etltrail.internal.watch.sql.SqlStatement.Action;
import io.etltrail.internal.watch.sql.SqlStatement.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits a SQL text into its statements, and tells them apart by their first words. */
public final class SqlScanner {

    private static final SqlStatement NONE = SqlStatement.of(Action.NONE);
    private static final SqlStatement OPAQUE = SqlStatement.of(Action.OPAQUE);

    private static final Set<String> TRANSACTION = Set.of("work", "transaction", "tran");
    private static final Set<String> AFTER_BEGIN =
            Set.of("work", "transaction", "tran", "deferred", "immediate", "exclusive", "isolation", "read", ";");
    private static final Set<String> ROUTINES = Set.of("procedure", "proc", "function", "trigger", "event", "package");

    private SqlScanner() {}

    /** The statements of the text, in order. Text that cannot be understood is one opaque statement. */
    public static List<SqlStatement> scan(String sql, Syntax syntax) {
        List<SqlStatement> usual = scan(sql, syntax, syntax == Syntax.MYSQL);
        if ((syntax == Syntax.MYSQL || syntax == Syntax.POSTGRESQL) && (sql.contains("\\'") || sql.contains("\\\""))) {
            // A server setting decides whether a backslash escapes a quote, and a wrong guess could turn part of a
            // literal into a table name. So the text is scanned both ways, and is opaque if the results conflict.
            List<SqlStatement> other = scan(sql, syntax, syntax != Syntax.MYSQL);
            usual = usual == null ? other : other == null || other.equals(usual) ? usual : null;
        }
        return usual == null ? List.of(OPAQUE) : usual;
    }

    private static @Nullable List<SqlStatement> scan(String sql, Syntax syntax, boolean backslashEscapes) {
        List<Token> tokens = Lexer.tokens(sql, syntax, backslashEscapes);
        if (tokens == null) {
            return null;
        }
        List<SqlStatement> statements = new ArrayList<>(1);
        for (int start = 0, end; start < tokens.size(); start = end + 1) {
            end = start;
            while (end < tokens.size() && !tokens.get(end).is(";")) {
                end++;
            }
            List<Token> statement = tokens.subList(start, end);
            if (opensBlock(new TokenCursor(statement), syntax)) {
                // The semicolons of a block do not end it, so all that follows is taken as a part of it.
                boolean defines = statement.get(0).is("create");
                statements.add(defines ? SqlStatement.of(Action.OPAQUE, Trait.DDL) : OPAQUE);
                break;
            }
            if (!statement.isEmpty()) {
                statements.add(statement(new TokenCursor(statement), syntax));
            }
        }
        return List.copyOf(statements);
    }

    private static boolean opensBlock(TokenCursor sql, Syntax syntax) {
        return switch (sql.next().word()) {
            case "begin" -> sql.hasNext() && !AFTER_BEGIN.contains(sql.peek().word());
            case "declare" -> syntax != Syntax.POSTGRESQL;
            case "if", "while", "for", "loop", "repeat", "case" -> true;
            case "create" ->
                ROUTINES.stream().anyMatch(sql::has)
                        && !sql.has("table")
                        && (sql.has("begin") || syntax == Syntax.SQL_SERVER || syntax == Syntax.STANDARD);
            default -> false;
        };
    }

    private static SqlStatement statement(TokenCursor sql, Syntax syntax) {
        TokenCursor whole = sql.copy();
        Token first = sql.next();
        return switch (first.isGroup() ? "select" : first.word()) {
            case "select", "with", "values", "table", "insert", "replace", "upsert", "update", "delete", "merge" ->
                new TableScanner(syntax).dataStatement(whole);
            case "create" -> new TableScanner(syntax).create(sql);
            case "drop" -> new TableScanner(syntax).drop(sql);
            case "truncate" -> new TableScanner(syntax).truncate(sql);
            case "copy" -> new TableScanner(syntax).copy(sql);
            case "load" -> new TableScanner(syntax).load(sql);
            case "begin" -> SqlStatement.of(Action.BEGIN);
            case "start" -> sql.take("transaction") ? SqlStatement.of(Action.BEGIN) : OPAQUE;
            case "commit", "end" -> end(Action.COMMIT, sql);
            case "rollback", "abort" -> rollback(sql, syntax);
            case "savepoint", "save" -> onSavepoint(Action.SAVEPOINT, sql);
            case "release" -> onSavepoint(Action.RELEASE, sql);
            case "prepare" -> sql.take("transaction") ? SqlStatement.of(Action.PREPARE) : NONE;
            case "xa" -> sql.take("end") ? SqlStatement.of(Action.PREPARE) : NONE;
            case "set" -> set(sql, syntax);
            case "use", "reset", "discard" -> SqlStatement.of(Action.NONE, Trait.CHANGES_SCHEMA);
            case "call" -> sql.take("next", "value") || sql.take("nextval") || sql.take("identity") ? NONE : OPAQUE;
            case "explain" -> sql.has("analyze") || sql.peek().isGroup() ? OPAQUE : NONE;
            case "analyze" -> sql.has("set") || sql.has("from") ? OPAQUE : SqlStatement.of(Action.NONE, Trait.DDL);
            case "alter", "rename", "grant", "revoke", "comment", "optimize", "repair", "check", "flush", "lock" ->
                SqlStatement.of(Action.NONE, Trait.DDL);
            case "show",
                    "describe",
                    "desc",
                    "pragma",
                    "unlock",
                    "vacuum",
                    "reindex",
                    "cluster",
                    "checkpoint",
                    "declare",
                    "fetch",
                    "move",
                    "close",
                    "deallocate",
                    "listen",
                    "unlisten",
                    "notify",
                    "attach",
                    "detach" -> NONE;
            default -> OPAQUE;
        };
    }

    private static SqlStatement set(TokenCursor sql, Syntax syntax) {
        if (sql.take("statement") && sql.skipPast("for")) {
            return statement(sql, syntax);
        }
        // SQL Server needs no semicolon before the next statement.
        boolean hasMore = syntax == Syntax.SQL_SERVER && TableScanner.hasWriteAhead(sql);
        return hasMore ? OPAQUE : SqlStatement.of(Action.NONE, Trait.CHANGES_SCHEMA);
    }

    private static SqlStatement rollback(TokenCursor sql, Syntax syntax) {
        sql.takeAny(TRANSACTION);
        if (sql.take("to") || (syntax == Syntax.SQL_SERVER && sql.hasNext())) {
            return onSavepoint(Action.ROLLBACK_TO, sql);
        }
        return end(Action.ROLLBACK, sql);
    }

    private static SqlStatement end(Action action, TokenCursor sql) {
        if (sql.take("prepared")) {
            return NONE;
        }
        return sql.has("and", "chain") ? SqlStatement.of(action, Trait.CHAINS) : SqlStatement.of(action);
    }

    private static SqlStatement onSavepoint(Action action, TokenCursor sql) {
        if (sql.peek(1).isName()
                && (sql.peek().is("savepoint")
                        || TRANSACTION.contains(sql.peek().word()))) {
            sql.next();
        }
        return SqlStatement.onSavepoint(action, sql.peek().text());
    }
}
