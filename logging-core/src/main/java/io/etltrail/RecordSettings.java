package io.etltrail;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the records of all jobs, one job or one step are logged. What is not set is inherited from the wider level.
 *
 * <p>A property is a record component, a getter, a field or a map's key; {@code customer.id} is a nested property. It
 * is looked for first on the item that was read, then on the item that the processor made of it.
 */
public interface RecordSettings {

    /**
     * Names the property that is the business key. Several, with commas between them, make a composite key, whose parts
     * are joined with a slash. Without a key, only rejected and lost records get a row.
     */
    RecordSettings key(String property);

    /** Takes the business key from the items of a type. */
    <T> RecordSettings key(Class<T> type, Function<? super T, ? extends @Nullable Object> key);

    /**
     * Says what the key identifies, such as {@code order}. If it is not set, a record's kind is the simple name of the
     * class that was read. For a map, a list or a type of the JDK, and in the Java API, it is the step's name.
     */
    RecordSettings kind(String kind);

    /** Names the properties to keep with each outcome. */
    RecordSettings attributes(String... properties);

    /**
     * Names the numeric properties for control totals, which are exact sums by outcome. The values are taken from the
     * item as it was read.
     */
    RecordSettings totals(String... properties);

    /** Declares what every write does. */
    RecordSettings operation(Operation operation);

    /** Tells, for each written item of a type, what its write did. */
    <T> RecordSettings operation(Class<T> type, Function<? super T, @Nullable Operation> classifier);

    /** Gives no row to written and filtered records. They are still counted. */
    RecordSettings failuresOnly(boolean failuresOnly);

    /**
     * Declares whether a writer whose work cannot be watched rolls back with the step's transaction. If this is not set
     * and a rollback cannot be observed, the records of a failed chunk that reached the writer are IN_DOUBT.
     */
    RecordSettings transactional(boolean transactional);

    /**
     * Keeps the input of failed records in the store, unmasked, so that they can be exported to a reject file or loaded
     * again. The input is the line of a flat file, or else the item as it was read, as JSON.
     */
    RecordSettings keepFailed(boolean keepFailed);
}
