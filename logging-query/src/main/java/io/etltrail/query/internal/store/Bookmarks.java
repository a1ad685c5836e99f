package io.etltrail.query.internal.store;

import io.etltrail.query.NotFoundException;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A bookmark says where a page starts. It is the sort key of the previous page's last item, written as text. */
public final class Bookmarks {
    private Bookmarks() {}

    public static String of(long... numbers) {
        return LongStream.of(numbers).mapToObj(Long::toString).collect(Collectors.joining("_"));
    }

    public static long[] parse(String bookmark, int numbers) {
        String[] parts = bookmark.split("_", -1);
        if (parts.length != numbers || !Stream.of(parts).allMatch(part -> part.matches("-?\\d{1,18}"))) {
            throw noSuchPage(bookmark);
        }
        return Stream.of(parts).mapToLong(Long::parseLong).toArray();
    }

    public static NotFoundException noSuchPage(String bookmark) {
        return new NotFoundException("There is no page '" + bookmark + "'. Start again from the first page.");
    }
}
