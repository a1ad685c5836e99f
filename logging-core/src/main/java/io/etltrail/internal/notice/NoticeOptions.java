package io.etltrail.internal.notice;

import io.etltrail.EtlTrailException;
import io.etltrail.NoticeListener;
import io.etltrail.NoticeSettings;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.Secrets;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The builder's settings for notices. No error message quotes a URL, as URLs may be secret. */
public final class NoticeOptions implements NoticeSettings {
    public final Map<String, NoticeListener> listeners = new LinkedHashMap<>();
    public final Map<String, URI> pingsByJob = new HashMap<>();
    public @Nullable URI webhook;
    public @Nullable URI ping;
    public @Nullable String dashboardUrl;
    public Duration interval = Duration.ofSeconds(5);

    /** The address of a dashboard that this process serves. It is used if no dashboard URL is set. */
    public @Nullable String ownDashboardUrl;

    public boolean isEmpty() {
        return listeners.isEmpty() && secretUrls().isEmpty();
    }

    /** Returns the secrets with the webhook's and the pings' URLs added. */
    public Secrets maskedIn(Secrets secrets) {
        for (URI url : secretUrls()) {
            secrets = secrets.learn(Map.of("password", url.toString()));
        }
        return secrets;
    }

    private List<URI> secretUrls() {
        return Stream.concat(Stream.of(webhook, ping).filter(Objects::nonNull), pingsByJob.values().stream())
                .toList();
    }

    @Override
    public NoticeSettings webhook(String url) {
        webhook = parse("The webhook", url);
        return this;
    }

    @Override
    public NoticeSettings listener(String name, NoticeListener listener) {
        if (listeners.putIfAbsent(name, listener) != null) {
            throw new EtlTrailException("Two listeners for notices are named '" + name + "'.");
        }
        return this;
    }

    @Override
    public NoticeSettings ping(String url) {
        ping = parse("The ping", url);
        return this;
    }

    @Override
    public NoticeSettings ping(String job, String url) {
        pingsByJob.put(Text.fit(job, Text.NAME_LIMIT), parse("The ping of the job '" + job + "'", url));
        return this;
    }

    @Override
    public NoticeSettings dashboardUrl(String url) {
        URI parsed = parse("The dashboard's address", url);
        if (parsed.getRawUserInfo() != null || parsed.getRawQuery() != null || parsed.getRawFragment() != null) {
            throw new EtlTrailException(
                    "The dashboard's address goes into every notice, so it takes no login or query.");
        }
        dashboardUrl = parsed.toASCIIString().replaceFirst("/*$", "/");
        return this;
    }

    @Override
    public NoticeSettings interval(Duration newInterval) {
        if (newInterval.toMillis() < 100 || newInterval.toHours() > 0) {
            throw new EtlTrailException(
                    "The interval of notices must be at least 100 ms and under an hour, not " + newInterval + ".");
        }
        interval = newInterval;
        return this;
    }

    private static URI parse(String what, String url) {
        try {
            URI parsed = new URI(url.strip());
            if (parsed.getHost() != null && String.valueOf(parsed.getScheme()).matches("(?i)https?")) {
                return parsed;
            }
        } catch (URISyntaxException quotesTheUrl) {
            // Its message quotes the URL, so it is not given as the cause.
        }
        throw new EtlTrailException(
                what + " must be a valid URL that starts with https:// or http:// and a host name.");
    }
}
