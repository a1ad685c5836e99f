package io.etltrail.jdbc.internal.erase;

import io.etltrail.internal.store.ErasureRule;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One text in the store that may name a record.
 *
 * @param place its table, column and row, which identify it
 * @param cleaned applies a rule to the text, and returns what remains, or null if all of it must be deleted
 * @param save stores the cleaned text
 */
record StoredText(
        List<Object> place,
        ErasureRule.Owner owner,
        String text,
        Function<ErasureRule, @Nullable String> cleaned,
        Consumer<@Nullable String> save) {

    /** A text without structure, in which a rule blanks out the erased words. */
    static StoredText plain(List<Object> place, ErasureRule.Owner owner, String text, Consumer<@Nullable String> save) {
        return new StoredText(place, owner, text, rule -> rule.text(owner, text), save);
    }
}
