package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.SqlStatement.Trait;
import io.etltrail.internal.watch.sql.Syntax;
import io.etltrail.internal.watch.sql.TableRef;
import io.etltrail.spi.TableLocation;
import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each table one name, however a statement spells it, and knows which tables are temporary. */
final class TableNames {

    private static final Set<String> TEMPORARY_SCHEMAS = Set.of("pg_temp", "tempdb");

    /** Keyed by the driver's own connection, since a temporary table survives when a connection returns to its pool. */
    private static final Map<Object, ConnectionCache> CACHES = Collections.synchronizedMap(new WeakHashMap<>());

    private static final class ConnectionCache {
        /** Each temporary table, and whether it still exists. */
        final Map<String, BooleanSupplier> temporary = new LinkedHashMap<>();

        // Asking for the schema may cost a round trip, so the answer is kept for the rest of the step.
        String schema = "";
        WeakReference<@Nullable StepSql> askedIn = new WeakReference<>(null);

        /** Keyed by the table's name as the statement spells it. */
        final Map<String, TableLocation> locations = new HashMap<>();

        WeakReference<@Nullable StepSql> locatedIn = new WeakReference<>(null);
    }

    private final DriverRules rules;

    private final ConnectionCache cache;

    private @Nullable String database;
    private boolean hasChangedSchema;

    TableNames(DriverRules rules) {
        this.rules = rules;

        cache = CACHES.computeIfAbsent(rules.driver(), unused -> new ConnectionCache());
    }

    synchronized QualifiedTable resolve(TableRef ref, StepSql step) {
        if (rules.syntax() == Syntax.MYSQL) {
            return new QualifiedTable(ref.schema().isEmpty() ? database() : ref.schema(), ref.name());
        }
        boolean isCurrent = ref.schema().isEmpty() || ref.schema().equals(schema(step));
        return new QualifiedTable(
                ref.catalog().isEmpty() ? database() : ref.catalog(),
                isCurrent ? ref.name() : ref.schema() + "." + ref.name());
    }

    /**
     * Looks up the table's location before the statement runs, since a lookup after a query would make some drivers
     * load all its rows into memory. On PostgreSQL the lookup comes afterwards instead, when a new table exists and the
     * job's statement has taken the transaction's snapshot.
     */
    void beforeUse(TableRef ref, StepSql step) {
        if (rules.syntax() != Syntax.POSTGRESQL) {
            locate(ref, false, step);
        }
    }

    /** Returns the table's server and full name, or null if no log needs them or the connection cannot answer now. */
    @Nullable
    TableLocation locate(TableRef ref, boolean isTarget, StepSql step) {
        if (!step.locatesTables()) {
            return null;
        }
        try {
            TableLocation known = located(ref, step);
            return new TableLocation(known.server(), known.name(), isTarget);
        } catch (SQLException | AbstractMethodError unanswered) {
            return null;
        }
    }

    private synchronized TableLocation located(TableRef ref, StepSql step) throws SQLException {
        if (cache.locatedIn.get() != step || cache.locations.size() > StepSql.MAX_TABLES) {
            cache.locations.clear();
            cache.locatedIn = new WeakReference<>(step);
        }
        TableLocation location = cache.locations.get(ref.typed());
        if (location == null) {
            location = new TableLocation(ServerAddress.of(rules.url()), fullName(ref, step), false);
            cache.locations.put(ref.typed(), location);
        }
        return location;
    }

    private String fullName(TableRef ref, StepSql step) throws SQLException {
        QualifiedTable table = resolve(ref, step);
        if (rules.syntax() == Syntax.SQLITE) {
            return table.name();
        }
        String schema = "";
        if (rules.syntax() != Syntax.MYSQL) {
            schema = ref.schema().isEmpty() ? lowerCase(rules.schemaOf(ref)) : ref.schema();
        }
        return Stream.of(table.database(), schema, ref.name())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("."));
    }

    synchronized boolean isTemporary(TableRef ref) {
        if (ref.name().startsWith("#")
                || ref.name().startsWith("@")
                || TEMPORARY_SCHEMAS.contains(ref.schema())
                || (ref.schema().equals("temp") && rules.syntax() == Syntax.SQLITE)) {
            return true;
        }
        // A temporary table hides a real table of the same name. A name with a schema still means the real table,
        // except on MySQL and H2.
        boolean mayBeHidden = ref.schema().isEmpty()
                || rules.syntax() == Syntax.H2
                || (rules.syntax() == Syntax.MYSQL && ref.schema().equals(database()));
        return mayBeHidden
                && cache.temporary.getOrDefault(ref.name(), () -> false).getAsBoolean();
    }

    /** Notes the temporary tables and the change of schema that a successful statement has made. */
    synchronized void ran(SqlStatement statement, SavepointSegment segment) {
        if (statement.has(Trait.CHANGES_SCHEMA)) {
            schemaChanged();
        }
        for (TableRef table : statement.defined()) {
            if (statement.has(Trait.CREATES_TABLE) && statement.has(Trait.TEMPORARY)) {
                if (cache.temporary.size() == StepSql.MAX_TABLES) {
                    cache.temporary.remove(cache.temporary.keySet().iterator().next());
                }
                cache.temporary.put(table.name(), lifeOf(statement, segment));
            } else if (statement.has(Trait.DROPS_TABLE) && isTemporary(table)) {
                cache.temporary.remove(table.name());
            }
        }
    }

    /** Returns a test of whether the temporary table still exists. Where DDL is transactional, a rollback drops it. */
    private BooleanSupplier lifeOf(SqlStatement creation, SavepointSegment segment) {
        if (rules.syntax() != Syntax.POSTGRESQL && rules.syntax() != Syntax.SQLITE) {
            return () -> true;
        }
        return creation.has(Trait.DROPPED_AT_COMMIT)
                ? () -> segment.fate() == StatementFate.PENDING
                : () -> segment.fate() != StatementFate.ROLLED_BACK;
    }

    synchronized void schemaChanged() {
        database = null;
        cache.askedIn.clear();
        cache.locatedIn.clear();
        hasChangedSchema = true;
    }

    /** Forgets the cached schema if the job changed it, since a pool may reset it on close. */
    synchronized void closing() {
        if (hasChangedSchema) {
            schemaChanged();
        }
    }

    private String database() {
        try {
            if (database == null) {
                database = lowerCase(rules.database());
            }
            return database;
        } catch (SQLException unusable) {
            return "";
        }
    }

    private String schema(StepSql step) {
        try {
            if (cache.askedIn.get() != step) {
                cache.schema = lowerCase(rules.schema());
                cache.askedIn = new WeakReference<>(step);
            }
        } catch (SQLException | AbstractMethodError unusable) {
            // Fall back on the previous answer.
        }
        return cache.schema;
    }

    private static String lowerCase(@Nullable String name) {
        return name == null ? "" : name.toLowerCase(Locale.ROOT);
    }
}
