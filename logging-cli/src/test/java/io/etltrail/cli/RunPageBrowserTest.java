package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Step;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** A run's page, and those of its steps, events and comparisons, on runs that are hard to explain. */
class RunPageBrowserTest extends InBrowser {
    private Nights nights;
    private Served served;

    @BeforeEach
    void serve() {
        nights = new Nights(EtlTrail.builder().home(home));
        served = Served.on(home);
    }

    @AfterEach
    void close() {
        served.close();
        nights.close();
    }

    @Test
    void partitionsAreFoldedUnderTheirTotalsWithTheFailedAndSlowestFirst() throws IOException {
        nights.partitioned(false);
        open(nights.partitioned(true));

        see("partitions", "in the steps worker:partition1(17|80) / write, worker:partition1(17|80) / write");
        assertThat(texts("#steps .total").get(0))
                .contains("worker, 200 partitions", "2 failed, 198 succeeded; median 8.0 s", "100,000 99,240");
        assertThat(texts("#steps .step a"))
                .startsWith("load", "worker, 200 partitions", "worker / read", "worker / write")
                .containsSequence("worker:partition117", "read", "write", "worker:partition180")
                .containsSequence("write", "worker:partition163")
                .endsWith("publish");
        assertThat(texts("#phases tbody tr")).hasSize(2).first().asString().contains("worker / read 6m 40s");
        assertThat(height()).isLessThan(2_400);

        click("List all");
        assertThat(texts("#records tbody tr").get(0)).startsWith("M-117 worker:partition117 / write");
        browser.navigate().back();

        click("Show all 200 partitions");
        see("all-partitions", "Partitions of worker", "the disk is full");
        int rows = texts("#steps .step").size();
        for (int page = 2; page <= 6; page++) {
            click("Next page");
            rows += browser.findElements(By.cssSelector("#steps .step")).size();
        }
        assertThat(rows).isEqualTo(600);
        assertThat(page()).doesNotContain("Next page");

        click("Run 2");
        click("Compare with");
        see("compare-partitions", "took as long", "Show all 602");
        assertThat(texts("#pairs .step")).contains("worker:partition163", "worker:partition117", "publish");
        assertThat(texts("#pairs .step").size()).isLessThan(20);
    }

    @Test
    void ofAThousandStepsTheFirstTheLastAndTheFailedAreShown() throws IOException {
        Run run = nights.start("files");
        for (int i = 1; i <= 1_000; i++) {
            nights.end(
                    run.startStep("file " + i),
                    1,
                    i % 100 == 50 ? new IllegalStateException("no header in " + i) : null);
        }
        open(nights.end(run, 0, null));

        assertThat(texts("#steps .step")).hasSize(60).contains("file 1", "file 550", "file 1000");
        click("Show all 10 steps in which an error arose");
        see("failed-steps", "no header in 50\\b", "no header in 950");
        assertThat(texts("#steps .step")).hasSize(10);
    }

    @Test
    void theOneWarningAmongFiveThousandEventsIsOneClickAway() throws IOException {
        open(nights.chatty(5_000));
        see("events-of-run", "OnInformation 5,000", "fetched page 5000");

        click("OnWarning");
        see("warning", "1 event\\b");
        assertThat(texts("#event-list tbody tr")).singleElement().asString().contains("Quota_A");

        click("All");
        browser.findElement(By.name("text")).sendKeys("PAGE 499", Keys.ENTER);
        awaitText("11 events");
        see("events");
        assertThat(texts("#event-list .line")).startsWith("fetched page 4999").endsWith("fetched page 499");
    }

    @Test
    void everyFailureIsShownWithAllItsLines() throws IOException {
        open(nights.failedInTwoSteps());

        see("two-failures");
        assertThat(texts("#cause").get(0))
                .contains("in the step stock", "the service timed out\n", "after three attempts");
        assertThat(texts(".failure")).singleElement().asString().contains("in the step prices", Nights.LONG_REASON);
        assertThat(texts(".causes pre")).containsExactly("the price is missing\nthe currency is unknown");
        click("List all");
        see("long-reason", "two things are wrong:\nthe price is missing\nthe currency is unknown");
    }

    @Test
    void theSecondOfTwoSlowNightsIsComparedWithTheUsualOrAnyChosenRun() throws IOException {
        for (int seconds : new int[] {290, 300, 310, 280, 1_200}) {
            nights.extracting(seconds);
        }
        open(nights.extracting(1_210));

        click("Compare with the usual run");
        see("usual", "Run 6 took 15m 10s more than run 2. The step 'extract'", "median of 5 earlier successes");
        browser.findElement(By.xpath("//option[starts-with(., 'Run 5,')]")).click();
        browser.findElement(By.cssSelector(".choice button")).click();
        awaitText("Run 6 took 10.0 s more than run 5.");
    }

    @Test
    void aLiveRunHasItsRateAnEstimateWithItsBasisAndItsNewestEvents() throws IOException {
        nights.extracting(1_000);
        Step step = nights.stillExtracting(Duration.ofSeconds(1_000));
        step.inserted(25_000);
        for (int i = 0; i < 60; i++) {
            step.info("batch " + i);
        }
        open(step.run());

        // Three times as long again for the other rows, and then the usual minute for the index.
        awaitText("Running at 25 rows a second");
        see(
                "live",
                "About 51m \\d+s left, as the step 'extract' has 25,000 of the usual 100,000 rows",
                "usual is run 1");
        step.warning("the source slows down");
        awaitText("the source slows down");
    }

    @Test
    void thePageHasBreachesTotalsPhasesTablesAndFiles() throws IOException {
        nights.payments(home, 3);
        open(nights.payments(home, 4));

        see(
                "payments",
                "breached trailer count: expected 4, found 3",
                "breached header count",
                "was loaded before, by run 1",
                "9.0 s in the write phase");
        assertThat(texts("#totals tbody tr")).containsExactly("amount load 1,197.60 1,200.60 -3.00");
        assertThat(texts("#phases tbody tr")).containsExactly("load 1.0 s 2.0 s 9.0 s");
        assertThat(texts("#tables tbody tr"))
                .singleElement()
                .asString()
                .startsWith("payment")
                .contains("load 2 2 2");
        assertThat(texts("#sources tbody tr")).singleElement().asString().contains("payments.csv load 3 25 bytes");
    }

    private void open(Run run) {
        nights.trail.flush();
        browser.get(served.url("run?id=" + run.id()));
    }
}
