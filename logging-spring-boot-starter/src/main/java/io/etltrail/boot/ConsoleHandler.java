package io.etltrail.boot;

import io.etltrail.console.Console;
import io.etltrail.console.Response;
import io.etltrail.internal.Notices;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.function.RequestPredicates;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** Answers the requests below the console's path, for those who may see it. */
final class ConsoleHandler {
    private final Console console;
    private final ConsoleProperties settings;

    ConsoleHandler(Console console, ConsoleProperties settings) {
        this.console = console;
        this.settings = settings;
    }

    RouterFunction<ServerResponse> route() {
        return RouterFunctions.route(
                RequestPredicates.path(settings.path() + "/{*page}"),
                asked -> ServerResponse.ok().build((request, out) -> {
                    send(answer(request, asked.pathVariable("page")), request, out);
                    return null;
                }));
    }

    private Response answer(HttpServletRequest request, String page) {
        String refusal = refusal(request);
        if (refusal != null) {
            return Response.of(403, "text/plain", refusal + "\n");
        }
        if (!List.of("GET", "HEAD").contains(request.getMethod())) {
            return Response.of(405, "text/plain", "The console is read-only.\n").withHeader("Allow", "GET, HEAD");
        }
        if (page.isEmpty()) {
            // Relative links need the trailing slash. A relative redirect works behind any proxy, whatever headers it
            // sends.
            String folder = settings.path().substring(settings.path().lastIndexOf('/') + 1) + "/";
            return Response.of(302, "text/plain", "").withHeader("Location", folder);
        }
        Response response = console.answer(page, request.getQueryString(), request.getHeader("Accept"));
        if (response.fault() != null) {
            Notices.warn("The console cannot read the log: " + response.fault());
        }
        return response;
    }

    /**
     * Returns why the request is refused, or null. It checks the request's principal, because the mere presence of
     * Spring Security proves nothing: a filter chain may miss the path, ignore it, or permit all. Neither Spring
     * Security nor a container gives an anonymous user a principal.
     */
    private @Nullable String refusal(HttpServletRequest request) {
        if (settings.allowAnonymous()) {
            return null;
        }
        if (request.getUserPrincipal() == null) {
            return "The console needs a login, and this request has none. Have the application ask for one at "
                    + settings.path() + "/**, with Spring Security or in its container. To show the console to all"
                    + " who can reach it, set etltrail.console.allow-anonymous=true.";
        }
        String role = settings.role();
        return role == null || request.isUserInRole(role.strip())
                ? null
                : "You lack the role that etltrail.console.role asks for.";
    }

    private static void send(Response response, HttpServletRequest request, HttpServletResponse out)
            throws IOException {
        out.setStatus(response.status());
        response.headers().forEach(out::setHeader);
        try {
            if (!request.getMethod().equals("HEAD")) {
                response.body().writeTo(out.getOutputStream());
            }
        } catch (RuntimeException e) {
            throw new BrokenDownload(e);
        }
    }
}
