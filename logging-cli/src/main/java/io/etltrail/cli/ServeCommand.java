package io.etltrail.cli;

import io.etltrail.EtlTrailException;
import io.etltrail.cli.internal.serve.AccessControl;
import io.etltrail.cli.internal.serve.Dashboard;
import io.etltrail.cli.internal.serve.ServedNotices;
import io.etltrail.query.LogReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Serve the read-only dashboard, and /metrics for Prometheus, until stopped.",
        footer = "With a URL in " + ServedNotices.WEBHOOK + ", it also sends notices there.")
final class ServeCommand extends StoreCommand {

    private static final String PASSWORD = "ETLTRAIL_DASHBOARD_PASSWORD";

    @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}. 0 takes a free one.")
    int port = 7070;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Default: ${DEFAULT-VALUE}. Any but loopback needs a password in " + PASSWORD + ".")
    String bind = "127.0.0.1";

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            split = ",",
            description = "A host name by which it may be reached, besides localhost and IP addresses.")
    List<String> hosts = new ArrayList<>();

    @Override
    public Integer call() {
        InetSocketAddress address = address();
        String password = System.getenv(PASSWORD);
        if (password != null && password.isBlank()) {
            // This is most often a secret that failed to reach the environment. Ignoring it would serve without a
            // password.
            throw mistake(PASSWORD + " is set but blank. Give it a password, or unset it to serve without one.");
        }
        if (password == null && !address.getAddress().isLoopbackAddress()) {
            throw mistake("On " + bind + " others could read the log. Set " + PASSWORD + ", or leave out --bind.");
        }
        ServedNotices notices = new ServedNotices(settings(), System.getenv());
        hosts.add(bind);
        return reading(log -> serve(log, address, new AccessControl(hosts, password), notices));
    }

    private void serve(LogReader log, InetSocketAddress address, AccessControl access, ServedNotices notices) {
        log.requireStore(); // Report a wrong store now, and not on every page.
        try (Dashboard dashboard = Dashboard.start(address, log, access, this::note)) {
            boolean watches = notices.start(dashboard.url());
            out().println(dashboard.url());
            note("Serving " + log.store() + (watches ? ", and sending notices to the webhook" : "")
                    + ". Ctrl-C stops it.");
            new CountDownLatch(1).await();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private InetSocketAddress address() {
        if (port < 0 || port > 65_535) {
            throw mistake("--port must be from 0 to 65535.");
        }
        try {
            return new InetSocketAddress(InetAddress.getAllByName(bind)[0], port);
        } catch (UnknownHostException e) {
            throw new EtlTrailException("'" + bind + "' is no address. Give --bind one of this machine's.", e);
        }
    }
}
