package io.etltrail;

import org.jspecify.annotations.Nullable;

/** One record on its way to an outcome. Its time runs from {@link Rows#record} to the first outcome, which is final. */
public interface RecordLog {

    /** Stores a value with the outcome. The value is masked if its name looks like a secret's. */
    RecordLog attribute(String name, @Nullable Object value);

    /**
     * Supplies the item as it was read, to be stored as JSON if the record fails. The item is copied at once. This does
     * nothing unless {@link RecordSettings#keepFailed} is on.
     */
    RecordLog input(Object item);

    /** Like {@link #input(Object)}, for a record of a flat file. Give its text without the final line break. */
    RecordLog input(String line, FileForm file);

    /**
     * Adds to the step's control total of that name, under the record's outcome. Null adds nothing. An attribute that
     * {@link RecordSettings#totals} names is summed too.
     */
    RecordLog amount(String name, @Nullable Number value);

    /** Says where a rejection happened. The default is {@link Phase#PROCESS}. */
    RecordLog phase(Phase phase);

    void written();

    void inserted();

    void updated();

    void deleted();

    void filtered();

    void rejected(String code, String message);

    /** Takes the code and the message from the root cause. */
    void rejected(Throwable error);
}
