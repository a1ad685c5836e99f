package io.etltrail.cli;

import io.etltrail.cli.internal.output.Listing;
import io.etltrail.cli.internal.output.View;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command whose result is a list. */
abstract class ListCommand extends StoreCommand {

    @Option(
            names = "--limit",
            paramLabel = "N",
            order = 80,
            description = "At most this many. Default: 50 in a table, all in JSON or CSV.")
    @Nullable
    Integer limit;

    @Option(names = "--json", order = 81, description = "Print a JSON array, with times in UTC.")
    boolean json;

    @Option(names = "--csv", order = 82, description = "Print CSV, with times in UTC.")
    boolean csv;

    /** One below the largest int, so that a query can ask for one more to learn whether there are more. */
    int limit() {
        if (limit != null && limit < 1) {
            throw mistake("--limit must be 1 or more.");
        }
        return Math.min(limit != null ? limit : json || csv ? Integer.MAX_VALUE : 50, Integer.MAX_VALUE - 1);
    }

    <T> Listing<T> listing(View<T> view) {
        if (json && csv) {
            throw mistake("Give --json or --csv, not both.");
        }
        return json ? Listing.json(out(), view) : csv ? Listing.csv(out(), view) : Listing.table(out(), view);
    }

    <T> void print(View<T> view, List<T> rows, String ifEmpty) {
        listing(view).print(rows.stream().limit(limit()).toList());
        if (rows.isEmpty()) {
            note(ifEmpty);
        }
        noteIfCut(rows.size());
    }

    void noteIfCut(long found) {
        if (found > limit()) {
            note("There are more than these " + limit() + ". Raise --limit to see them.");
        }
    }
}
