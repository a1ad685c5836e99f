package io.etltrail.boot;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** The store has failed in the middle of a download. The container must hear of it, and cut the connection. */
final class BrokenDownload extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BrokenDownload(RuntimeException cause) {
        super("A download from the console was cut short.", cause);
    }

    /** An exception handler of the application would end the response in good order, and half a file would look whole. */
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
