package io.etltrail.internal.watch.sql;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the tables that one statement reads, and the functions that it calls. */
final class ReadScanner {

    private static final Set<String> STARTS_QUERY = words("select with values table insert update delete merge");
    private static final Set<String> ENDS_FROM =
            words("select where group having order limit offset fetch window qualify"
                    + " union intersect except minus set returning output into values when update share do");
    private static final Set<String> NO_ALIAS = words("join inner left right full cross natural straight_join on using"
            + " set where use force ignore partition with");

    /** Keywords that stand before a parenthesis, and built-in functions that write nothing. */
    private static final Set<String> HARMLESS = words("select values from where in and or not as exists any all row"
            + " array case when then else cast convert coalesce nullif count min max sum concat lower upper length"
            + " extract date_trunc to_char datetime date strftime varchar char numeric decimal table unnest"
            + " generate_series system_range nextval currval lastval setval pg_get_serial_sequence last_insert_id"
            + " last_insert_rowid scope_identity identity changes total_changes row_count found_rows now sysdate getdate"
            + " sysdatetime current_timestamp clock_timestamp utc_timestamp uuid random_uuid gen_random_uuid newid"
            + " version database schema user current_schema current_database current_setting set_config"
            + " connection_id pg_backend_pid txid_current sleep pg_sleep get_lock release_lock pg_advisory_lock"
            + " pg_advisory_unlock pg_advisory_xact_lock pg_try_advisory_lock pg_try_advisory_xact_lock");

    /** A table in a FROM clause, and the name by which the statement refers to it. */
    record Source(TableRef table, String alias) {}

    private final Consumer<TokenCursor> subquery;
    private final Set<TableRef> tables = new LinkedHashSet<>();
    private final List<String> commonTables = new ArrayList<>();
    private boolean callsUnknownFunction;
    private boolean usesDiagnostics;

    /** The consumer scans the contents of parentheses, which may be a subquery or a write. */
    ReadScanner(Consumer<TokenCursor> subquery) {
        this.subquery = subquery;
    }

    private static Set<String> words(String words) {
        return Set.of(words.split(" "));
    }

    /** Returns the table for which the name is an alias, or the name itself if it is not an alias. */
    static TableRef resolve(TableRef name, List<Source> sources) {
        return sources.stream()
                .filter(source -> name.schema().isEmpty() && source.alias().equals(name.name()))
                .map(Source::table)
                .findFirst()
                .orElse(name);
    }

    List<TableRef> tables() {
        return List.copyOf(tables);
    }

    boolean callsUnknownFunction() {
        return callsUnknownFunction;
    }

    boolean usesDiagnostics() {
        return usesDiagnostics;
    }

    void add(TableRef table) {
        if (!isCommonTable(table) && !table.name().equals("dual")) {
            tables.add(table);
        }
    }

    boolean isCommonTable(TableRef table) {
        return table.schema().isEmpty() && commonTables.contains(table.name());
    }

    /**
     * Scans a WITH clause if one comes next. Its names stay in scope until the returned value is passed to
     * {@link #forgetCommonTables}.
     */
    int commonTables(TokenCursor sql) {
        int outer = commonTables.size();
        if (sql.take("with")) {
            boolean isRecursive = sql.take("recursive");
            do {
                String name = sql.next().text();
                sql.skipPast("as");
                sql.take("not");
                sql.take("materialized");
                TokenCursor body = new TokenCursor(sql.next().inner());
                // Inside a common table expression, its own name refers to a real table unless the expression is
                // recursive.
                if (isRecursive || body.has("union", "all")) {
                    commonTables.add(name);
                }
                subquery.accept(body);
                commonTables.add(name);
            } while (sql.take(","));
        }
        return outer;
    }

    void forgetCommonTables(int outer) {
        commonTables.subList(outer, commonTables.size()).clear();
    }

    /**
     * Scans to the end, and returns the tables of the FROM clauses outside subqueries.
     *
     * @param isQuery whether FROM starts a list of tables here, which in EXTRACT(x FROM y) it does not
     */
    List<Source> scan(TokenCursor sql, boolean isQuery) {
        List<Source> found = new ArrayList<>();
        while (sql.hasNext()) {
            Token token = sql.next();
            isQuery |= token.is("select");
            boolean startsTables = switch (token.word()) {
                case "from" -> isQuery && !sql.peek(-2).is("distinct");
                case "using" -> isQuery;
                case "table" -> sql.peek().isName() && !sql.has("from");
                default -> false;
            };
            if (startsTables) {
                found.addAll(sources(sql));
            } else {
                inspect(token, sql);
            }
        }
        found.forEach(source -> add(source.table()));
        return found;
    }

    /** Moves past a list of joined tables, to the next clause. It does not count them as read. */
    List<Source> sources(TokenCursor sql) {
        List<Source> found = new ArrayList<>();
        source(sql, found);
        while (sql.hasNext() && !endsSources(sql)) {
            Token token = sql.next();
            switch (token.word()) {
                case ",", "straight_join", "apply" -> source(sql, found);
                case "join" -> {
                    // In MySQL's USE INDEX FOR JOIN (name), no table follows.
                    if (!sql.peek(-2).is("for")) {
                        source(sql, found);
                    }
                }
                default -> inspect(token, sql);
            }
        }
        return found;
    }

    private static boolean endsSources(TokenCursor sql) {
        return ENDS_FROM.contains(sql.peek().word()) && !sql.peek(-1).is(".");
    }

    private void source(TokenCursor sql, List<Source> found) {
        sql.take("lateral");
        sql.take("only");
        sql.take("{", "oj");
        if (sql.peek().isGroup()) {
            TokenCursor inner = new TokenCursor(sql.next().inner());
            if (STARTS_QUERY.contains(inner.peek().word())) {
                subquery.accept(inner);
            } else {
                found.addAll(sources(inner));
                found.addAll(scan(inner, false));
            }
        } else if (!sql.peek(1).is("table") && !sql.peek().is("values") && !sql.take("rows", "from")) {
            TableRef table = sql.name();
            if (table != null && sql.peek().isGroup()) {
                called(table.name());
            } else if (table != null) {
                sql.take("as");
                boolean hasAlias =
                        sql.peek().isName() && !NO_ALIAS.contains(sql.peek().word());
                found.add(new Source(table, hasAlias ? sql.peek().text() : table.name()));
            }
        }
    }

    private void inspect(Token token, TokenCursor sql) {
        if (token.isGroup()) {
            // The rows of a long VALUES clause mostly hold nothing but literals and parameters.
            for (Token inner : token.inner()) {
                if (inner.isName() || inner.isGroup()) {
                    subquery.accept(new TokenCursor(token.inner()));
                    return;
                }
            }
        } else if (token.isName() && sql.peek().isGroup()) {
            called(token.text());
        } else if (token.is("@@warning_count") || token.is("@@error_count")) {
            usesDiagnostics = true;
        }
    }

    private void called(String function) {
        callsUnknownFunction |= !HARMLESS.contains(function);
        usesDiagnostics |= function.equals("row_count") || function.equals("found_rows");
    }
}
