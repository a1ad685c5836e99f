package io.etltrail.console.internal;

import io.etltrail.query.Page;
import io.etltrail.query.Results;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values of one page. Some go to both the HTML template and the JSON, and others only to the template. */
final class PageModel {

    /** How many rows a list shows at a time. */
    static final int ROWS = 50;

    final String template;
    final Map<String, @Nullable Object> values = new HashMap<>();
    final Map<String, @Nullable Object> data = new LinkedHashMap<>();

    private @Nullable Paging paging;

    PageModel(String template, String title) {
        this.template = template;
        values.put("title", title);
    }

    /** Adds a value for both the template and the JSON. A list is given to the template as by {@link #withList}. */
    PageModel data(String name, @Nullable Object value) {
        data.put(name, value);
        return value instanceof List<?> list ? withList(name, list) : with(name, value);
    }

    /** Adds a value for the template only. */
    PageModel with(String name, @Nullable Object value) {
        values.put(name, value);
        return this;
    }

    /**
     * Adds a list for the template, and a flag {@code <name>Any} that says whether it has elements, which Mustache
     * cannot test.
     */
    PageModel withList(String name, List<?> list) {
        return with(name, list).with(name + "Any", !list.isEmpty());
    }

    /** Has the browser fetch it again every so many seconds. */
    PageModel live(int seconds) {
        return with("live", seconds);
    }

    /**
     * Adds the links between pages. The function returns the address of the page that begins at the given start, or of
     * the first page for null.
     */
    PageModel paged(Page<?> page, @Nullable String start, Function<@Nullable String, String> link) {
        paging = new Paging(start, page.next(), link);
        return this;
    }

    /**
     * Reads a page and adds its links. If a purge has emptied the page, as can happen with an old link, the first page
     * is returned.
     */
    <T> Page<T> pageOf(Results<T> results, @Nullable String start, Function<@Nullable String, String> link) {
        Page<T> page = results.page(ROWS, start);
        if (start != null && page.items().isEmpty()) {
            data("pageIsGone", true);
            return pageOf(results, null, link);
        }
        paged(page, start, link);
        return page;
    }

    /** Completes the links between pages, which depend on the address that led here. */
    PageModel reachedBy(QueryString query) {
        if (paging != null) {
            paging.addLinks(this, query);
        }
        return this;
    }
}
