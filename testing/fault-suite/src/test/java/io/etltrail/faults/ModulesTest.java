package io.etltrail.faults;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The directions between modules, and between the packages outside the core. */
class ModulesTest {
    private static final JavaClasses ALL = new ClassFileImporter().importPaths(publishedClasses());

    /** The core's small helpers for text, secrets, files and this process, which any module may use. */
    private static final Set<String> HELPERS = Set.of(
            "internal.AtomicMove",
            "internal.FileForms",
            "internal.FileIdentity",
            "internal.Formulas",
            "internal.Ids",
            "internal.Jvm",
            "internal.Names",
            "internal.Notices",
            "internal.OwnerOnly",
            "internal.RowMarks",
            "internal.SqliteUrl",
            "internal.Text",
            "internal.policy.CauseChain",
            "internal.policy.Redactor",
            "internal.policy.Secrets");

    /** What else a module may use of other modules' internal packages. A name that ends in a dot is a package. */
    private static final Map<String, List<String>> SHARED = Map.of(
            // It implements the store, keeps refused rows in the journal's encoding, and sends them again.
            // It keeps its own connections from being watched.
            "jdbc",
            List.of(
                    "internal.store.",
                    "internal.journal.ChunkInDoubt",
                    "internal.journal.EntryCodec",
                    "internal.layout.SsisEvents",
                    "internal.delivery.Replay",
                    "internal.setup.LogFactory",
                    "internal.watch.SqlWatch"),
            // The lineage log merges a step's entries, and keeps those of open steps in the journal's encoding.
            "providers",
            List.of(
                    "internal.capture.",
                    "internal.layout.SsisEvents",
                    "internal.journal.EntryCodec",
                    "internal.journal.NewestStep"),
            // The SQL and the JSON of kept items are written once, for the writer and the reader.
            // So is what resolves a failure. A repair logs through its step, and a note is redacted as the trail would.
            // It also judges the jobs' schedules, and sends the notices.
            "query",
            List.of(
                    "internal.store.JobSchedule",
                    "internal.notice.",
                    "jdbc.internal.json.ItemJson",
                    "jdbc.internal.sql.",
                    "jdbc.internal.resolve.",
                    "internal.scope.RepairStep",
                    "internal.setup.TrailIntegration",
                    "internal.setup.TrailSetup"),
            // The pages and the commands word things alike.
            "console",
            List.of("query.internal.format."),
            // It also manages a home and a store, and serves the job's own meters from the store.
            "cli",
            List.of(
                    "query.internal.format.",
                    "internal.setup.HomeAdmin",
                    "internal.setup.TrailSettings",
                    "internal.setup.TrailSetup",
                    "internal.notice.",
                    "query.internal.notice.NotifierFactory",
                    "internal.delivery.Replay",
                    "jdbc.internal.manage.StoreAdmin",
                    "jdbc.internal.manage.Purge",
                    "jdbc.internal.sql.Dialect",
                    "micrometer.internal."),
            // Upsert reads an item's properties by name, as the record settings do.
            "batch",
            List.of("internal.policy.ItemProperty"),
            // It is compiled against no version of Batch, and checks the names in its properties.
            // Its endpoint has the fields that the commands print.
            "boot",
            List.of(
                    "batch.internal.BatchIntegration",
                    "batch.internal.batch6.BatchBinding",
                    "batch5.internal.BatchBinding",
                    "query.internal.format.Field",
                    "query.internal.format.Fields",
                    "internal.template.EventNames"),
            // Its in-memory log merges a step's entries as the store does.
            "test",
            List.of("internal.journal.NewestStep"));

    @Test
    void modulesUseOnlyTheNamedPartsOfEachOthersInternalPackages() {
        Set<String> refused = new TreeSet<>();
        for (JavaClass origin : ALL) {
            origin.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(target -> target.getName().matches("io\\.etltrail\\.(\\w+\\.)?internal\\..*"))
                    .filter(target -> !moduleOf(target).equals(moduleOf(origin)) && !mayUse(moduleOf(origin), target))
                    .forEach(target -> refused.add(origin.getSimpleName() + " uses " + target.getName()));
        }
        assertThat(ALL.stream().map(ModulesTest::moduleOf)).contains("cli", "console", "query", "jdbc", "batch");
        assertThat(refused).isEmpty();
    }

    @Test
    void theCommandsAndThePagesRunNoSqlOfTheirOwn() {
        noClasses()
                .that()
                .resideInAnyPackage("io.etltrail.cli..", "io.etltrail.console..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "javax.sql..", "org.springframework..")
                .check(ALL);
    }

    @Test
    void thePagesNeedNoServer() {
        noClasses()
                .that()
                .resideInAPackage("io.etltrail.console..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.sun.net..")
                .check(ALL);
    }

    @Test
    void thePackagesOfAModuleHaveNoCycles() {
        slices().matching("io.etltrail.(jdbc|providers|query|cli|batch).internal.(*)")
                .should()
                .beFreeOfCycles()
                .check(ALL);
    }

    private static boolean mayUse(String module, JavaClass target) {
        String name = target.getName().replaceAll("^io\\.etltrail\\.|\\$.*", "");
        return HELPERS.contains(name)
                || SHARED.getOrDefault(module, List.of()).stream()
                        .anyMatch(shared -> shared.endsWith(".") ? name.startsWith(shared) : name.equals(shared));
    }

    /** The binding for Batch 5.2 is generated from that for 6, and counts as part of it. */
    private static String moduleOf(JavaClass type) {
        String second =
                (type.getPackageName() + ".").substring("io.etltrail.".length()).split("\\.", -1)[0];
        return List.of("", "internal", "spi", "integration").contains(second)
                ? "core"
                : second.replace("batch5", "batch").replace("repair", "query");
    }

    private static List<Path> publishedClasses() {
        return Stream.of(Objects.requireNonNull(new File(System.getProperty("project.root")).listFiles()))
                .filter(module -> module.getName().startsWith("logging-"))
                .map(module -> module.toPath().resolve("target/classes"))
                .toList();
    }
}
