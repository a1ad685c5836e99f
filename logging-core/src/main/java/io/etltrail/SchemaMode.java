package io.etltrail;

/** What the store may do about its tables. */
public enum SchemaMode {
    /** Make and migrate what is missing. */
    CREATE,
    /** Only check them, for a database that forbids DDL. */
    VALIDATE
}
