package io.etltrail.console.internal;

import io.etltrail.console.Response;
import io.etltrail.query.LogReader;
import io.etltrail.query.MixedRejectsException;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.RejectFile;
import io.etltrail.query.StoreUnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What each address shows. Names and keys are in the query, where any text is safe, and all links are relative. */
public final class Routes {
    private static final Map<String, String> FILES =
            Map.of("/style.css", "text/css", "/live.js", "text/javascript", "/icon.svg", "image/svg+xml");
    private static final Map<String, BiFunction<LogReader, QueryString, PageModel>> PAGES = Map.of(
            "/", (log, query) -> OverviewPage.of(log),
            "/runs", RunsPage::of,
            "/job", JobPage::of,
            "/run", RunPage::of,
            "/steps", StepsPage::of,
            "/events", EventsPage::of,
            "/compare", ComparePage::of,
            "/rejects", RejectsPage::of,
            "/record", RecordPage::of);

    private static final Map<String, BiFunction<LogReader, QueryString, Response>> DOWNLOADS = Map.of(
            "/rejects.csv", RejectDownloads::export,
            "/reject-file", (log, query) -> RejectDownloads.download(log, query, RejectFile::inOwnForm),
            "/rejects.xlsx", (log, query) -> RejectDownloads.download(log, query, RejectFile::asWorkbook));

    private static final int RETRY_SECONDS = 3;

    /** Each open page asks again every few seconds, which would flood the server's log. */
    private static final Duration BETWEEN_SAME_FAULTS = Duration.ofMinutes(1);

    private final LogReader log;
    private final Templates templates;
    private String lastFault = "";
    private Instant lastFaultAt = Instant.MIN;

    public Routes(LogReader log, boolean linksToMetrics) {
        this.log = log;
        templates = new Templates(log, linksToMetrics);
    }

    public Response answer(String path, @Nullable String rawQuery, @Nullable String accept) {
        String type = FILES.get(path);
        if (type != null) {
            return Response.of(200, type, Templates.resource(path.substring(1)));
        }
        if (path.lastIndexOf('/') != 0) {
            return Response.of(404, "text/plain", "There is no such page.\n"); // Relative links would lead nowhere.
        }
        boolean asJson = prefersJson(accept);
        try {
            QueryString query = QueryString.parse(rawQuery);
            Response response = fromStore(path, query, asJson);
            query.refuseUnknown();
            return response;
        } catch (BadAddressException e) {
            return render(400, problem("The address has a mistake", e), asJson);
        } catch (NotFoundException e) {
            return render(404, problem("Not found", e), asJson);
        } catch (StoreUnavailableException e) {
            return unavailable(e, PAGES.containsKey(path), asJson);
        } catch (MixedRejectsException e) {
            return render(409, problem("No one file", e), asJson);
        }
    }

    /** A browser asks for HTML and anything else, and a script for JSON alone. */
    private static boolean prefersJson(@Nullable String accept) {
        String types = accept == null ? "" : accept.toLowerCase(Locale.ROOT);
        return types.contains("application/json") && !types.contains("text/html");
    }

    private Response fromStore(String path, QueryString query, boolean asJson) {
        BiFunction<LogReader, QueryString, PageModel> page = PAGES.get(path);
        if (page != null) {
            return render(200, page.apply(log, query).reachedBy(query), asJson);
        }
        BiFunction<LogReader, QueryString, Response> download = DOWNLOADS.get(path);
        if (download != null) {
            return download.apply(log, query);
        }
        throw new NotFoundException("There is no such page.");
    }

    /** Only a page tries again by itself. A download would be fetched whole, over and over, and never saved. */
    private Response unavailable(StoreUnavailableException e, boolean isPage, boolean asJson) {
        PageModel page = problem("The log cannot be read", e).with("unread", true);
        if (isPage) {
            page.with("retry", RETRY_SECONDS).live(RETRY_SECONDS);
        }
        Response response = render(503, page, asJson).withHeader("Retry-After", String.valueOf(RETRY_SECONDS));
        String fault = String.valueOf(e.getMessage());
        return isNews(fault) ? response.withFault(fault) : response;
    }

    private synchronized boolean isNews(String fault) {
        Instant now = log.clock().instant();
        if (fault.equals(lastFault) && now.isBefore(lastFaultAt.plus(BETWEEN_SAME_FAULTS))) {
            return false;
        }
        lastFault = fault;
        lastFaultAt = now;
        return true;
    }

    private static PageModel problem(String title, RuntimeException e) {
        return new PageModel("problem", title).data("error", title).data("reason", e.getMessage());
    }

    private Response render(int status, PageModel page, boolean asJson) {
        Response response = asJson
                ? Response.of(status, "application/json", PageJson.of(page.data))
                : Response.of(status, "text/html", templates.render(page));
        return response.withHeader("Vary", "Accept");
    }
}
