package io.etltrail.cli.internal.serve;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.notice.Notifier;
import io.etltrail.internal.setup.TrailSettings;
import io.etltrail.internal.setup.TrailSetup;
import io.etltrail.query.internal.notice.NotifierFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sends notices from {@code etltrail serve}. The settings come from environment variables, because other users of the
 * machine can read a process's arguments.
 */
public final class ServedNotices {
    public static final String WEBHOOK = "ETLTRAIL_NOTIFY_WEBHOOK";

    private final TrailSettings settings;

    /** It throws for a wrong setting. */
    public ServedNotices(TrailSettings settings, Map<String, String> environment) {
        this.settings = settings;
        // Accept both spellings, as Spring Boot does, so that the job and this command can share their variables.
        Function<String, Optional<String>> variable = name -> Stream.of(name, name.replace("_URL", "URL"))
                .map(each -> environment.getOrDefault(each, ""))
                .filter(value -> !value.isBlank())
                .findFirst();
        variable.apply(WEBHOOK).ifPresent(settings.notices::webhook);
        variable.apply("ETLTRAIL_NOTIFY_DASHBOARD_URL").ifPresent(settings.notices::dashboardUrl);
        variable.apply("ETLTRAIL_NOTIFY_INTERVAL").map(ServedNotices::interval).ifPresent(settings.notices::interval);
    }

    private static Duration interval(String typed) {
        Matcher number = Pattern.compile("(\\d{1,9})(ms|s|m|)").matcher(typed.strip());
        if (!number.matches()) {
            throw new EtlTrailException("ETLTRAIL_NOTIFY_INTERVAL must be a time such as 500ms, 5s or 1m.");
        }
        long amount = Long.parseLong(number.group(1));
        return switch (number.group(2)) {
            case "ms" -> Duration.ofMillis(amount);
            case "m" -> Duration.ofMinutes(amount);
            default -> Duration.ofSeconds(amount);
        };
    }

    /**
     * Starts sending notices until the process ends. Without a webhook, it returns false and does not touch the store.
     */
    public boolean start(String dashboardUrl) {
        if (settings.notices.isEmpty()) {
            return false;
        }
        settings.notices.ownDashboardUrl = dashboardUrl;
        Notifier notifier = new NotifierFactory()
                .start(
                        new Notifier.Context(
                                settings.notices,
                                settings.store(),
                                settings.application,
                                settings.clock,
                                TrailSetup.redactor(settings)),
                        event -> {});
        // Let a notice that is being sent finish. Otherwise it would be sent again when its lease expires.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> notifier.close(Duration.ofSeconds(5))));
        return true;
    }
}
