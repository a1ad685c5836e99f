package io.etltrail;

import java.time.Duration;

/**
 * Sets who is notified of problems with jobs. It needs {@code logging-query}. The URLs of webhooks and pings are
 * treated as secrets.
 */
public interface NoticeSettings {
    /**
     * Posts each notice to the URL, as JSON. Processes that share a store and this URL send each notice only once
     * between them.
     */
    NoticeSettings webhook(String url);

    /**
     * Adds a listener. If several instances of an application have a listener of this name, only one of them gets each
     * notice.
     */
    NoticeSettings listener(String name, NoticeListener listener);

    /**
     * Calls an external monitor after each successful run, unless the job has a ping URL of its own or another job
     * launched the run.
     */
    NoticeSettings ping(String url);

    /** Calls an external monitor after each successful run of this job. */
    NoticeSettings ping(String job, String url);

    /** The dashboard's address, for the links in notices. */
    NoticeSettings dashboardUrl(String url);

    /** How often the store is checked for notices to send. The default is five seconds. */
    NoticeSettings interval(Duration interval);
}
