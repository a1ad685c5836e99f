package io.etltrail.internal.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether the application or a library wrote an exception's message. Both throw the JDK's exception types, so for
 * a type that is not the application's, the stack trace decides.
 *
 * @param libraryFrames the frames from the one that created the exception down to the application's first
 */
record MessageOrigin(boolean isApplication, List<StackTraceElement> libraryFrames) {

    private static final MessageOrigin APPLICATION = new MessageOrigin(true, List.of());

    /** Assertion helpers, whose exceptions have a message that their caller wrote. */
    private static final Set<String> ASSERTIONS = Set.of(
            "java.util.Objects",
            "org.springframework.util.Assert",
            "com.google.common.base.Preconditions",
            "com.google.common.base.Verify",
            "org.apache.commons.lang3.Validate");

    /** The classes of logging frameworks and of the bridges between them. */
    private static final Pattern LOGGING = Pattern.compile(
            "(?:ch\\.qos\\.logback|org\\.slf4j|org\\.apache\\.(?:logging|log4j|commons\\.logging)|org\\.jboss\\.logging"
                    + "|org\\.springframework\\.core\\.log|(?:java|sun)\\.util\\.logging|jdk\\.internal\\.logger"
                    + "|com\\.google\\.common\\.flogger|io\\.github\\.oshai\\.kotlinlogging|mu)\\."
                    + "|java\\.lang\\.System\\$Logger");

    static MessageOrigin of(Throwable error) {
        return ApplicationCode.includes(error.getClass().getName()) ? APPLICATION : of(List.of(error.getStackTrace()));
    }

    /**
     * Returns the origin of the line that the calling thread is logging. It uses the stack and not the logger's name,
     * because a library's base class logs under the name of the application's subclass.
     */
    static MessageOrigin ofLogCall() {
        Predicate<StackTraceElement> isLogging =
                frame -> LOGGING.matcher(frame.getClassName()).lookingAt();
        return of(Stream.of(new Throwable().getStackTrace())
                .dropWhile(isLogging.negate())
                .dropWhile(isLogging)
                .toList());
    }

    private static MessageOrigin of(List<StackTraceElement> stack) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            if (ApplicationCode.includes(frame.getClassName())) {
                return frames.isEmpty() ? APPLICATION : new MessageOrigin(false, frames);
            }
            if (!frames.isEmpty() || !ASSERTIONS.contains(frame.getClassName())) {
                frames.add(frame);
            }
        }
        return new MessageOrigin(false, frames);
    }

    /** Whether a driver or a pool threw it while opening a connection, before it could have seen a row. */
    boolean isConnecting() {
        for (StackTraceElement frame : libraryFrames) {
            String method = frame.getMethodName();
            if (method.equals("getConnection")
                    || ((method.equals("connect") || method.equals("getPropertyInfo"))
                            && frame.getClassName().endsWith("Driver"))) {
                return true;
            }
        }
        return false;
    }

    /** The name of the class that created the exception, or empty if it has no stack trace. */
    String thrower() {
        return libraryFrames.isEmpty() ? "" : libraryFrames.get(0).getClassName();
    }
}
