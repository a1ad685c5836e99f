package io.etltrail.boot;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/**
 * Thrown when the store fails in the middle of a download. It must reach the servlet container, which then aborts the
 * connection.
 */
final class BrokenDownload extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BrokenDownload(RuntimeException cause) {
        super("A download from the console was cut short.", cause);
    }

    /**
     * Keeps the exception from the application's exception handlers. They would end the response normally, and a
     * partial file would look complete.
     */
    static final class Rethrower implements HandlerExceptionResolver, Ordered {
        @Override
        public @Nullable ModelAndView resolveException(
                HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception error) {
            if (error.getCause() instanceof BrokenDownload broken) { // A route wraps what it throws.
                throw broken;
            }
            return null;
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }
    }
}
