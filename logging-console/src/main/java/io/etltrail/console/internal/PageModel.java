package io.etltrail.console.internal;

import io.etltrail.query.Page;
import io.etltrail.query.Results;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a page has gathered: its data, for the template and the JSON alike, and what only the template needs. */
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

    /** For the template and the JSON. A list is given to the template as {@link #withList} does. */
    PageModel data(String name, @Nullable Object value) {
        data.put(name, value);
        return value instanceof List<?> list ? withList(name, list) : with(name, value);
    }

    /** For the template alone. */
    PageModel with(String name, @Nullable Object value) {
        values.put(name, value);
        return this;
    }

    /** The list, and beside it whether it has anything, which a template cannot ask. */
    PageModel withList(String name, List<?> list) {
        return with(name, list).with(name + "Any", !list.isEmpty());
    }

    /** Has the browser fetch it again every so many seconds. */
    PageModel live(int seconds) {
        return with("live", seconds);
    }

    /** Adds the links between pages. The function makes the address of the page at a start, or of the first for null. */
    PageModel paged(Page<?> page, @Nullable String start, Function<@Nullable String, String> link) {
        paging = new Paging(start, page.next(), link);
        return this;
    }

    /** Reads a page and adds its links. A shared page of which a purge has left nothing gives way to the first. */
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
