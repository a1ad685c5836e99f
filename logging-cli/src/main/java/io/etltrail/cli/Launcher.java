package io.etltrail.cli;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts the runnable jar, together with the jars in the folder that {@code ETLTRAIL_LIB} names. */
final class Launcher {

    private Launcher() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        String folder = System.getenv("ETLTRAIL_LIB");
        if (folder == null || folder.isBlank()) {
            Main.main(arguments);
            return;
        }
        ClassLoader loader;
        try {
            loader = new WithLibraries(Path.of(folder.strip()).toAbsolutePath());
        } catch (IOException | InvalidPathException e) {
            System.err.println(
                    "etltrail: ETLTRAIL_LIB must name a folder of jars, and '" + folder + "' cannot be read as one.");
            System.exit(2);
            return;
        }
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass(Main.class.getName()).getMethod("main", String[].class).invoke(null, (Object) arguments);
    }

    /**
     * Loads our own classes again, together with the extra jars. A bundled JDBC driver must be able to see the
     * authentication libraries among them.
     */
    private static final class WithLibraries extends URLClassLoader {

        static {
            registerAsParallelCapable();
        }

        private final Path folder;

        WithLibraries(Path folder) throws IOException {
            super(new URL[0], ClassLoader.getPlatformClassLoader());
            this.folder = folder;
            List<Path> jars = new ArrayList<>();
            Stream.of(System.getProperty("java.class.path", "").split(File.pathSeparator))
                    .map(Path::of)
                    .forEach(jars::add);
            try (Stream<Path> files = Files.list(folder)) {
                files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                        .sorted()
                        .forEach(jars::add);
            }
            for (Path jar : jars) {
                addURL(jar.toUri().toURL());
            }
        }

        /** For a native library, such as the one for Windows logins to SQL Server. */
        @Override
        protected @Nullable String findLibrary(String name) {
            Path library = folder.resolve(System.mapLibraryName(name));
            return Files.isRegularFile(library) ? library.toString() : null;
        }
    }
}
