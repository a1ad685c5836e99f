package io.etltrail.query;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query result of any length, which is read lazily in pages. No connection stays in use between pages. */
@FunctionalInterface
public interface Results<T> {
    /**
     * Reads one page of at most {@code size} items.
     *
     * @param start the {@link Page#next} of the previous page, which may come from another reader; null for the first
     *     page
     */
    Page<T> page(int size, @Nullable String start);

    /** At most that many items from the start. */
    default List<T> first(int count) {
        return count == 0 ? List.of() : page(count, null).items();
    }

    /** All items, read a page at a time as the stream advances. It need not be closed. */
    default Stream<T> stream() {
        int size = 1_000;
        return Stream.iterate(
                        Optional.of(page(size, null)),
                        Optional::isPresent,
                        page -> page.map(Page::next).map(next -> page(size, next)))
                .flatMap(page -> page.orElseThrow().items().stream());
    }
}
