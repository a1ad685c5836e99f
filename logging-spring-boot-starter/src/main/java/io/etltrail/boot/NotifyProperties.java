package io.etltrail.boot;

import io.etltrail.NoticeSettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationUnit;

/**
 * Where to send notices of failed, dead, late and stuck jobs.
 *
 * @param webhook URL to which each notice is posted as JSON. It is a secret.
 * @param ping URL of an outside monitor, which is called after each success. It is a secret.
 * @param dashboardUrl Address of the dashboard, for the links in notices.
 * @param interval How often the store is checked for new notices. Defaults to 5s.
 */
record NotifyProperties(
        @Nullable String webhook,
        @Nullable String ping,
        @Nullable String dashboardUrl,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration interval) {

    /**
     * The notice settings of one job.
     *
     * @param ping URL of this job's own monitor, which is called after each of its successes. It is a secret.
     */
    record OfJob(@Nullable String ping) {
        void applyTo(NoticeSettings notices, String job) {
            if (EtlTrailProperties.isSet(ping)) {
                notices.ping(job, ping);
            }
        }
    }

    void applyTo(NoticeSettings notices) {
        if (EtlTrailProperties.isSet(webhook)) {
            notices.webhook(webhook);
        }
        if (EtlTrailProperties.isSet(ping)) {
            notices.ping(ping);
        }
        if (EtlTrailProperties.isSet(dashboardUrl)) {
            notices.dashboardUrl(dashboardUrl);
        }
        if (interval != null) {
            notices.interval(interval);
        }
    }
}
