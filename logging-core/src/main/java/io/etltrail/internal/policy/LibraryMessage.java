package io.etltrail.internal.policy;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemException;
import java.security.GeneralSecurityException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Reduces the message of a library's exception to what is known to contain no row's contents. */
final class LibraryMessage {

    /** Exceptions whose messages are kept whole, since they are about a file, a host, a certificate or the JVM. */
    private static final List<Class<?>> ABOUT_THE_SYSTEM = List.of(
            FileNotFoundException.class,
            FileSystemException.class,
            SocketException.class,
            InterruptedIOException.class,
            UnknownHostException.class,
            SSLException.class,
            GeneralSecurityException.class,
            CharacterCodingException.class,
            ReflectiveOperationException.class,
            LinkageError.class,
            VirtualMachineError.class);

    /** The JDK's classes that pass on what the operating system says, such as that a disk is full. */
    private static final Pattern SYSTEM_CALLS =
            Pattern.compile("sun\\.nio\\.(?:ch|fs)\\.|java\\.io\\.\\w*File|java\\.lang\\.Process");

    /** The JVM's own messages, such as those for a null, a wrong cast or a wrong index. They quote only the code. */
    private static final Pattern FROM_THE_JVM =
            Pattern.compile("Cannot \\w+ .{1,500} is null$|class \\S+ cannot be cast to class |/ by zero$"
                    + "|sleep interrupted$|Index -?\\d+ out of bounds for length \\d+$");

    /** The names of the getter for the status in the HTTP clients of Spring, Apache, AWS and Feign. */
    private static final List<String> STATUS_GETTERS = List.of("getStatusCode", "statusCode", "status");

    private LibraryMessage() {}

    static String safePart(Throwable error, String message, MessageOrigin origin, boolean isRoot) {
        if (origin.isConnecting()) {
            return message;
        }
        // A BatchUpdateException that has a cause only adds the statement to it. The cause has the database's message.
        if (error instanceof SQLException sql && (isRoot || !(error instanceof BatchUpdateException))) {
            return DatabaseMessage.safePart(sql, message, origin);
        }
        if (error instanceof FileNotFoundException && origin.thrower().startsWith("sun.net.www.protocol.http")) {
            return "HTTP status 404 or 410"; // Its message is the address, whose path may come from a row.
        }
        if (isAboutTheSystem(error, message, origin)) {
            return message;
        }
        String words = LibraryLiterals.of(error, message, origin);
        return words + httpStatus(error) + (words.contains("line: ") ? "" : line(error));
    }

    private static boolean isAboutTheSystem(Throwable error, String message, MessageOrigin origin) {
        for (Class<?> type : ABOUT_THE_SYSTEM) {
            if (type.isInstance(error)) {
                return true;
            }
        }
        return error instanceof IOException
                ? SYSTEM_CALLS.matcher(origin.thrower()).lookingAt()
                : FROM_THE_JVM.matcher(message).lookingAt();
    }

    private static String httpStatus(Throwable error) {
        for (String getter : STATUS_GETTERS) {
            Object status = ErrorGetters.call(error, getter);
            Object number = status == null || status instanceof Integer ? status : ErrorGetters.call(status, "value");
            if (number instanceof Integer code && code >= 100 && code < 600) {
                return " (HTTP status " + code + ")";
            }
        }
        return "";
    }

    /** Returns " (line N)" if the error has a line number, as those of XML parsers, Spring Batch and Jackson do. */
    private static String line(Throwable error) {
        Object location = ErrorGetters.call(error, "getLocation");
        Object number =
                location == null ? ErrorGetters.call(error, "getLineNumber") : ErrorGetters.call(location, "getLineNr");
        return number instanceof Integer line && line > 0 ? " (line " + line + ")" : "";
    }
}
