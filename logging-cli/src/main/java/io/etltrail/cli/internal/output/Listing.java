package io.etltrail.cli.internal.output;

import io.etltrail.query.internal.format.CsvRows;
import io.etltrail.query.internal.format.JsonOutput;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Prints rows as a table, JSON or CSV. JSON and CSV are streamed, so they can have any number of rows. */
public final class Listing<T> implements AutoCloseable {

    private final Consumer<T> add;
    private final Runnable close;

    private Listing(Consumer<T> add, Runnable close) {
        this.add = add;
        this.close = close;
    }

    public static <T> Listing<T> table(PrintWriter out, View<T> view) {
        List<T> rows = new ArrayList<>();
        return new Listing<>(rows::add, () -> Table.print(out, view.columns(), rows));
    }

    public static <T> Listing<T> json(PrintWriter out, View<T> view) {
        JsonOutput json = new JsonOutput(out);
        json.startArray();
        return new Listing<>(row -> json.value(view.valuesOf(row)), json::close);
    }

    public static <T> Listing<T> csv(PrintWriter out, View<T> view) {
        return new Listing<>(new CsvRows<>(out, view.fields()), () -> {});
    }

    public void add(T row) {
        add.accept(row);
    }

    /** Adds the rows, and closes. */
    public void print(List<T> rows) {
        rows.forEach(add);
        close();
    }

    @Override
    public void close() {
        close.run();
    }
}
