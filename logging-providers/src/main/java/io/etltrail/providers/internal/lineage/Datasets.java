package io.etltrail.providers.internal.lineage;

import io.etltrail.Status;
import io.etltrail.spi.InputUse;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.TableLocation;
import io.etltrail.spi.TableUse;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files and tables of a step, under the names that OpenLineage's naming conventions give them. */
final class Datasets {
    static final int MOST_FILES = 1_000;

    private static final Pattern ADDRESS = Pattern.compile("([a-zA-Z][\\w+.-]*)://([^/?#]*)([^?#]*).*", Pattern.DOTALL);
    private static final Set<String> OBJECT_STORES = Set.of("s3", "gs", "wasbs");
    private static final Map<String, Product> PRODUCTS = Map.of(
            "postgresql", new Product("postgres", 5432),
            "mysql", new Product("mysql", 3306),
            "mariadb", new Product("mysql", 3306),
            "sqlserver", new Product("mssql", 1433),
            "oracle", new Product("oracle", 1521),
            "db2", new Product("db2", 50_000));

    private final Map<Name, Map<String, Object>> inputs = new LinkedHashMap<>();
    private final Map<Name, Map<String, Object>> outputs = new LinkedHashMap<>();

    private record Product(String scheme, int port) {}

    record Name(String namespace, String name) {}

    /** The namespace is used for an input that is neither a file nor a URL. */
    Datasets(StepEntry step, String namespace) {
        // A dead process's last commit may be missing from its numbers.
        boolean isCounted = step.state().status() != Status.ABANDONED;
        for (InputUse file : step.details().inputs().stream().limit(MOST_FILES).toList()) {
            Map<String, Object> statistics = new HashMap<>();
            // No rows are counted for a file whose reader does not tell where each comes from.
            if (isCounted && file.rowsRead() > 0) {
                statistics.put("rowCount", file.rowsRead());
            }
            if (file.sizeBytes() != null) {
                statistics.put("size", file.sizeBytes());
            }
            add(inputs, nameOf(file.source(), namespace), statistics);
        }
        for (TableUse table : step.details().tables()) {
            Long rows = table.rowsWritten();
            boolean hasOneTarget =
                    table.locations().stream().filter(TableLocation::isTarget).count() == 1;
            for (TableLocation location : table.locations()) {
                boolean hasRows = location.isTarget() && isCounted && hasOneTarget;
                add(
                        location.isTarget() ? outputs : inputs,
                        nameOf(location),
                        hasRows && rows != null ? Map.of("rowCount", rows) : Map.of());
            }
        }
    }

    /**
     * Two inputs can map to one name, such as URLs that differ only in their query. The dataset then gets no
     * statistics, since neither input's numbers describe it.
     */
    private static void add(Map<Name, Map<String, Object>> datasets, Name name, Map<String, Object> statistics) {
        datasets.merge(name, statistics, (one, other) -> Map.of());
    }

    List<Map<String, @Nullable Object>> inputs() {
        return listed(inputs, "input", "InputStatisticsInputDatasetFacet", "1-0-0");
    }

    List<Map<String, @Nullable Object>> outputs() {
        return listed(outputs, "output", "OutputStatisticsOutputDatasetFacet", "1-0-2");
    }

    private static List<Map<String, @Nullable Object>> listed(
            Map<Name, Map<String, Object>> datasets, String side, String facet, String version) {
        return datasets.entrySet().stream()
                .map(dataset -> {
                    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                    fields.put("namespace", dataset.getKey().namespace());
                    fields.put("name", dataset.getKey().name());
                    if (!dataset.getValue().isEmpty()) {
                        fields.put(
                                side + "Facets",
                                Map.of(side + "Statistics", Facets.standard(facet, version, dataset.getValue())));
                    }
                    return fields;
                })
                .toList();
    }

    static Name nameOf(String source, String namespace) {
        Matcher address = ADDRESS.matcher(source);
        if (!address.matches()) {
            return source.matches("(?s)(/|\\\\\\\\|[a-zA-Z]:\\\\).*")
                    ? new Name("file", source)
                    : new Name(namespace, source);
        }
        String scheme = address.group(1).replaceFirst("^s3[an]$", "s3");
        String path = OBJECT_STORES.contains(scheme) ? address.group(3).replaceFirst("^/", "") : address.group(3);
        return new Name(
                address.group(2).isEmpty() ? scheme : scheme + "://" + address.group(2), path.isEmpty() ? "/" : path);
    }

    static Name nameOf(TableLocation table) {
        String[] server = table.server().split("://", 2);
        Product product = PRODUCTS.get(server[0]);
        if (product == null || server.length == 1) {
            return new Name(table.server(), table.name());
        }
        String hosts = Stream.of(server[1].split(",", 0))
                .map(host -> withPort(host, product.port()))
                .collect(Collectors.joining(","));
        return new Name(product.scheme() + "://" + hosts, table.name());
    }

    /**
     * Adds the default port to a host without one, except to a named instance of SQL Server, which has no default port.
     */
    private static String withPort(String host, int usual) {
        if (host.matches(".*:\\d+")) {
            return host.replaceFirst("\\\\[^:]*", "");
        }
        return host.contains("\\") ? host.replace('\\', '/') : host + ":" + usual;
    }
}
