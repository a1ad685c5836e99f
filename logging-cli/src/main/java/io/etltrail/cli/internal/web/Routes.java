package io.etltrail.cli.internal.web;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Session;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** What each address shows. Names and keys are in the query, where any text is safe, and all links are relative. */
final class Routes {

    private static final Map<String, String> FILES =
            Map.of("/style.css", "text/css", "/live.js", "text/javascript", "/icon.svg", "image/svg+xml");

    private static final Map<String, BiFunction<Session, Query, Page>> PAGES = Map.of(
            "/", (session, query) -> OverviewPage.of(session),
            "/runs", RunsPage::ofAll,
            "/job", RunsPage::ofJob,
            "/run", RunPage::of,
            "/compare", ComparePage::of,
            "/rejects", RejectsPage::of,
            "/record", RecordPage::of);

    private final Database database;
    private final Consumer<String> faults;
    private final Templates templates;
    private final StoreMetrics metrics = new StoreMetrics();

    Routes(Database database, Consumer<String> faults) {
        this.database = database;
        this.faults = faults;
        templates = new Templates(database.destination());
    }

    void answer(URI address, Reply reply) throws IOException {
        String path = String.valueOf(address.getPath());
        String type = FILES.get(path);
        if (type != null) {
            reply.send(200, type, Templates.resource(path.substring(1)));
            return;
        }
        try (Session session = database.open(Database.Access.READ)) {
            fromStore(session, path, Query.parse(address.getRawQuery()), reply);
        } catch (RuntimeException e) {
            String reason =
                    e instanceof EtlTrailException ? String.valueOf(e.getMessage()) : Redactor.PLAIN.rootCause(e);
            faults.accept(reason);
            if (reply.hasBegun()) {
                throw e;
            }
            problem(reply, 503, "The log cannot be read", reason);
        }
    }

    private void fromStore(Session session, String path, Query query, Reply reply) throws IOException {
        try {
            BiFunction<Session, Query, Page> page = PAGES.get(path);
            if (page != null) {
                reply.send(200, "text/html", templates.render(page.apply(session, query)));
            } else if (path.equals("/rejects.csv")) {
                RejectsPage.export(session, query, reply);
            } else if (path.equals("/metrics")) {
                reply.send(200, "text/plain; version=0.0.4", metrics.scrape(session));
            } else if (path.lastIndexOf('/') == 0) {
                throw new EtlTrailException("There is no such page.");
            } else {
                reply.text(404, "There is no such page.\n"); // From here, relative links would lead nowhere.
            }
        } catch (EtlTrailException e) {
            if (e.getCause() != null) {
                throw e; // The store's fault, not the address's.
            }
            problem(reply, 404, "Not found", String.valueOf(e.getMessage()));
        }
    }

    private void problem(Reply reply, int status, String title, String reason) throws IOException {
        reply.send(status, "text/html", templates.render(new Page("problem", title).with("reason", reason)));
    }
}
