package io.etltrail.cli.internal.serve;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who may see the dashboard. */
public final class AccessControl {

    private static final String BASIC = "Basic ";
    private static final Pattern ALWAYS_OURS = Pattern.compile("localhost|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

    private final Set<String> hosts;
    private final @Nullable String password;

    public AccessControl(List<String> hosts, @Nullable String password) {
        this.hosts = hosts.stream().map(AccessControl::withoutPort).collect(Collectors.toUnmodifiableSet());
        this.password = password;
    }

    /**
     * Checks the Host header against DNS rebinding, by which another site points its own name at this machine and reads
     * the dashboard through a visitor's browser. That cannot be done with an IP address, so those are always allowed.
     * Any port is allowed, for tunnels.
     */
    boolean knows(@Nullable String hostHeader) {
        String host = hostHeader == null ? "" : withoutPort(hostHeader);
        return ALWAYS_OURS.matcher(host).matches() || hosts.contains(host);
    }

    /** HTTP Basic, with any user name. */
    boolean admits(@Nullable String authorization) {
        if (password == null) {
            return true;
        }
        if (authorization == null || !authorization.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return false;
        }
        try {
            String pair = new String(
                    Base64.getDecoder()
                            .decode(authorization.substring(BASIC.length()).strip()),
                    StandardCharsets.UTF_8);
            return MessageDigest.isEqual(
                    pair.substring(pair.indexOf(':') + 1).getBytes(StandardCharsets.UTF_8),
                    password.getBytes(StandardCharsets.UTF_8));
        } catch (IllegalArgumentException notBase64) {
            return false;
        }
    }

    private static String withoutPort(String host) {
        return host.strip().toLowerCase(Locale.ROOT).replaceFirst(":\\d+$", "");
    }
}
