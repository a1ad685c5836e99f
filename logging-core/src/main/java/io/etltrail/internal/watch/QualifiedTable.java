package io.etltrail.internal.watch;

import org.jspecify.annotations.Nullable;

/** A table's normalized name: in lower case, and with its schema only if that is not the connection's current one. */
record QualifiedTable(String database, String name) {

    // A record's generated equals and hashCode use method handles, which are slow in code that runs only once for each
    // chunk.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QualifiedTable table && name.equals(table.name) && database.equals(table.database);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
