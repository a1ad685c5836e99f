package io.etltrail.samples;

import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts samples as a user does: by name, with the store in the environment. SQLite stands for the embedded default. */
record Sample(Path folder, Db log) {

    static Sample on(Product product, Path folder) {
        return new Sample(
                folder,
                product == Product.SQLITE ? Db.embedded(folder.resolve(".etltrail")) : product.newDatabase(folder));
    }

    Child start(Object... arguments) {
        List<String> command = new ArrayList<>();
        if (log.product() != Product.SQLITE) {
            command.addAll(List.of(
                    "env",
                    "ETLTRAIL_JDBC_URL=" + log.url(),
                    "ETLTRAIL_JDBC_USERNAME=" + log.user(),
                    "ETLTRAIL_JDBC_PASSWORD=" + log.password()));
        }
        command.addAll(Child.javaCommand(folder, List.of("-XX:TieredStopAtLevel=1"), Samples.class, arguments));
        return new Child(folder, command);
    }

    String run(Object... arguments) {
        try (Child child = start(arguments)) {
            return child.awaitSuccess();
        }
    }
}
