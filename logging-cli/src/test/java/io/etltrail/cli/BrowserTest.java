package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Step;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** Walks through the dashboard. */
class BrowserTest extends InBrowser {

    @Test
    void anOperatorWalksFromAFailedJobToTheRejectedRecord() throws IOException {
        Month.logInto(home);
        try (Served served = Served.on(home)) {
            browser.get(served.url(""));
            browser.manage().logs().get(LogType.BROWSER);
            see("overview", "2 jobs need attention", "OVERDUE", "usp_archive_invoices", "slow");
            assertThat(texts(".attention .name")).containsExactly("load_orders", "fetch_exchange_rates");
            List<Instant> mark = browser.findElements(By.cssSelector("#watermarks time")).stream()
                    .map(time -> Instant.parse(time.getDomAttribute("datetime")))
                    .toList();
            assertThat(mark.get(1)).isEqualTo(mark.get(0).minusSeconds(300));

            click("load_orders");
            see("job", "Expected every", "slow", "restart");
            assertThat(browser.findElements(By.cssSelector("figure rect.bad"))).hasSize(2 * 3);

            click("Open run");
            see("run", "in the step worker:partition2", "orders_customer_fk", "the skip limit of 55", "ACDT|ACST");
            assertThat(texts(".causes td.number")).containsExactly("55", "5", "1");

            click("Compare with");
            see("compare", "not run", "explains the most");
            browser.navigate().back();

            click("is not in the table customer");
            see("rejects", "Records of one cause");
            assertThat(texts("#records .key")).hasSize(50);
            click("Next page");
            assertThat(texts("#records .key")).containsExactly("O-70462", "O-70463", "O-70464", "O-70465", "O-70466");
            click("First page");

            click("O-70412");
            see("record", "customer C-1017 is not in the table customer");
            assertThat(texts("#records .badge"))
                    .as("the worker's two rejects, then the latest of another kind")
                    .startsWith("REJECTED", "REJECTED", "UPDATED")
                    .hasSize(22);

            click("Runs");
            see("runs", "Next page");
            click("refresh_warehouse");
            click("Run ");
            click("sync_customers, run");
            see("child", "Called by refresh_warehouse");
            // A breach of the content security policy, or a missing file, would show here.
            assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
                    .noneMatch(entry -> entry.getLevel().equals(Level.SEVERE));
        }
    }

    @Test
    void markupStaysTextAndAnyKeyCanBeFoundByKeyboard() {
        String text = "<img src=x id=injected>\"'&amp; {{title}} ../?#%+</title>";
        try (EtlTrail trail = EtlTrail.builder().home(home).open()) {
            Run run = trail.job(text).parameter(text, text).start();
            run.step(text, step -> step.record(text).attribute(text, text).rejected(text, text));
            run.warning("reversed \u202e" + text);
            run.fail(new IllegalStateException(text));
        }
        try (Served served = Served.on(home)) {
            browser.get(served.url(""));
            for (String link : List.of(text, "Open run", "List all", "Runs")) {
                click(link);
                assertThat(page()).contains(text).doesNotContain("\u202e");
                assertThat(browser.findElements(By.id("injected"))).isEmpty();
            }

            new Actions(browser)
                    .sendKeys("/")
                    .sendKeys(text)
                    .sendKeys(Keys.ENTER)
                    .perform();
            await().ignoreExceptions().until(() -> texts("#records .badge").equals(List.of("REJECTED")));
            assertThat(browser.getTitle()).startsWith(text);
            assertThat(browser.findElements(By.id("injected"))).isEmpty();
        }
    }

    @Test
    void aPageFollowsARunToItsEndAndSaysWhenItIsStale() throws IOException {
        try (EtlTrail trail = EtlTrail.builder().home(home).open()) {
            Run run;
            try (Served served = Served.on(home)) {
                trail.lastSuccess("load");
                browser.get(served.url(""));
                see("empty", "No runs yet");

                run = trail.job("load").start();
                Step step = run.startStep("copy");
                trail.flush();
                browser.get(served.url("run?id=" + run.id()));
                see("running", "RUNNING", "no earlier success");
                step.inserted(4_321);
                step.succeed();
                run.succeed();
                awaitText("4,321");
                awaitText("SUCCEEDED");
                awaitText("4,321 4,321 - -");

                run = trail.job("load").start();
                trail.flush();
                browser.get(served.url("run?id=" + run.id()));
            }
            awaitText("may be out of date");
            run.succeed();
        }
    }
}
