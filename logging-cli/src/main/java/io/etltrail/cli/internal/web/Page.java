package io.etltrail.cli.internal.web;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A template's name, and the values for it. */
final class Page {

    /** How many rows a list shows at a time. */
    static final int ROWS = 50;

    final String template;
    final Map<String, @Nullable Object> values = new HashMap<>();

    Page(String template, String title) {
        this.template = template;
        values.put("title", title);
    }

    Page with(String name, @Nullable Object value) {
        values.put(name, value);
        return this;
    }

    /** The list, and beside it whether it has anything, which a template cannot ask. */
    Page withList(String name, List<?> list) {
        return with(name, list).with(name + "Any", !list.isEmpty());
    }

    /** Has the browser fetch it again every so many seconds. */
    Page live(int seconds) {
        return with("live", seconds);
    }

    /**
     * Adds the links between pages.
     *
     * @param found up to one more than {@link #ROWS}, which tells that there is a next page
     * @param first null on the first page
     */
    <T> Page paged(List<T> found, @Nullable String first, Function<T, String> linkAfter) {
        return with("firstPage", first)
                .with("nextPage", found.size() > ROWS ? linkAfter.apply(found.get(ROWS - 1)) : null);
    }
}
