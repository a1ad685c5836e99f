package io.etltrail.console.internal;

/** A parameter that the page does not know or cannot use. The message is shown to the reader. */
final class BadAddressException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BadAddressException(String message) {
        super(message);
    }
}
