package io.etltrail.internal.policy;

import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the application's classes from those of its libraries. A class counts as a library's unless something shows
 * that it is the application's. EtlTrail's own classes count as the application's, because their messages quote no
 * rows.
 */
public final class ApplicationCode {

    private static final String ETLTRAIL = "io.etltrail.";

    /**
     * Well-known libraries. They never count as the application, even if they launch it or are unpacked into its
     * folder.
     */
    private static final Pattern WELL_KNOWN = Pattern.compile(
            "(?:javax?|jakarta|jdk|sun|kotlinx?|scala|groovy|picocli|tools\\.jackson|io\\.(?:quarkus|micronaut)"
                    + "|com\\.(?:sun|fasterxml|google|mysql|microsoft|zaxxer|intellij|amazonaws)"
                    + "|org\\.(?:springframework|hibernate|apache|eclipse|jboss|codehaus|gradle|junit|postgresql"
                    + "|mariadb|sqlite|h2))\\.");

    /** The start of a class name that says who owns it, such as "com.acme.", "io.github.ann." or "billing.". */
    private static final Pattern OWNER = Pattern.compile(
            "(?:(?:[a-z]{2}\\.(?:com?|org|net|ac|gov)|\\w+\\.git(?:hub|lab)|[a-z]{2,3})\\.(?=\\w+\\.))?\\w+\\.");

    /**
     * Static because the application is the same for every trail, and because errors are also redacted where no runtime
     * is at hand, by {@link Redactor#PLAIN}. It has only names, so it keeps no class loader alive.
     */
    private static final Set<String> owners = ConcurrentHashMap.newKeySet();

    private static final Map<String, Boolean> answers = new ConcurrentHashMap<>();

    private ApplicationCode() {}

    /** Registers the packages of the class that is calling EtlTrail, and of the main class, as the application's. */
    public static void learnFromCallers() {
        List<StackTraceElement> frames = List.of(new Throwable().getStackTrace());
        Stream.concat(
                        frames.stream()
                                .filter(frame -> !frame.getClassName().startsWith(ETLTRAIL))
                                .limit(1),
                        frames.stream()
                                .filter(frame -> frame.getMethodName().equals("main"))
                                .limit(1))
                .map(StackTraceElement::getClassName)
                .filter(name -> !isWellKnown(name))
                .forEach(name -> owners.add(ownerOf(name)));
        answers.clear();
    }

    static boolean includes(String className) {
        return answers.computeIfAbsent(
                className, name -> !isWellKnown(name) && (hasKnownOwner(name) || isOutsideAnyJar(name)));
    }

    /** Whether text that looks like a class name starts with a package that is known to exist. */
    static boolean isInKnownPackage(String name) {
        return isWellKnown(name) || hasKnownOwner(name);
    }

    private static boolean isWellKnown(String className) {
        return WELL_KNOWN.matcher(className).lookingAt();
    }

    private static boolean hasKnownOwner(String className) {
        return className.startsWith(ETLTRAIL) || owners.contains(ownerOf(className));
    }

    /** Libraries come in jars. The classes folder of a war or of Boot's executable jar contains the application. */
    private static boolean isOutsideAnyJar(String className) {
        URL file = ClassFiles.find(className);
        return file != null
                && (file.getProtocol().equals("file") || file.toString().contains("-INF/classes"));
    }

    /** Returns the prefix that {@link #OWNER} matches, or an empty string for a class without a package. */
    static String ownerOf(String className) {
        Matcher owner = OWNER.matcher(className);
        return owner.lookingAt() ? owner.group() : "";
    }
}
