package io.etltrail.boot;

import static io.etltrail.boot.EtlTrailProperties.isSet;

import io.etltrail.EtlTrailException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The dashboard inside a Spring MVC application.
 *
 * @param enabled Whether to serve the dashboard.
 * @param path Its path, below the context path and the servlet path.
 * @param role Role that a user needs. By default, any user who has logged in and whom the application's rules admit.
 * @param allowAnonymous Whether to show it without a login, to anyone who can reach the path.
 */
record ConsoleProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("/etltrail") String path,
        @Nullable String role,
        @DefaultValue("false") boolean allowAnonymous) {

    ConsoleProperties {
        path = path.strip().replaceFirst("^/?", "/").replaceFirst("/$", "");
        if (!path.matches("(/[\\w~-][\\w.~-]*)+")) {
            throw new EtlTrailException(
                    "etltrail.console.path must be a plain path below the root, such as /etltrail.");
        }
        // A blank role is most often a placeholder without a value. Ignoring it would admit users who lack the role.
        if (role != null && role.isBlank()) {
            throw new EtlTrailException("etltrail.console.role is set but blank. Name a role, or leave it out.");
        }
        if (allowAnonymous && isSet(role)) {
            throw new EtlTrailException("etltrail.console takes either a role or allow-anonymous, not both.");
        }
    }
}
