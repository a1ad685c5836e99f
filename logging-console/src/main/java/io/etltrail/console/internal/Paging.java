package io.etltrail.console.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The links between the pages of a list. Lists are read forwards only, so the parameter {@code back} carries the starts
 * of the pages on the way here.
 *
 * @param start where this page starts, or null for the first
 * @param link returns the address of the page that begins at the given start, or of the first page for null
 */
record Paging(@Nullable String start, @Nullable String next, Function<@Nullable String, String> link) {

    /** Limits the length of an address. After going back this many pages, only the link to the first page remains. */
    private static final int STEPS_BACK = 20;

    /**
     * Stands for the start of the first page. No real start equals this text, and none contains the dot that separates
     * them.
     */
    private static final String FIRST = "first";

    void addLinks(PageModel page, QueryString query) {
        String back = query.get("back");
        List<String> before = back == null || start == null ? List.of() : List.of(back.split("\\.", -1));
        String previous =
                before.isEmpty() ? null : address(before.get(before.size() - 1), before.subList(0, before.size() - 1));
        List<String> withThis = new ArrayList<>(before);
        withThis.add(start == null ? FIRST : start);
        page.with("firstPage", start == null ? null : link.apply(null))
                .data("previousPage", previous)
                .data("nextPage", next == null ? null : address(next, withThis));
    }

    private String address(String at, List<String> before) {
        if (at.equals(FIRST)) {
            return link.apply(null);
        }
        List<String> kept = before.subList(Math.max(0, before.size() - STEPS_BACK), before.size());
        String[] addressAndFragment = link.apply(at).split("(?=#)", 2);
        String back = QueryString.link("", "back", kept.isEmpty() ? null : String.join(".", kept));
        addressAndFragment[0] += back.replace('?', '&');
        return String.join("", addressAndFragment);
    }
}
