package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The filters, the period and the way back, in Chromium. */
class ListBrowserTest extends InBrowser {

    @Test
    void anOperatorNarrowsTheRunsDownAndFindsAKeyByItsStart() throws IOException {
        Month.logInto(home);
        try (Served served = Served.on(home)) {
            browser.get(served.url("runs"));
            click("Next page");
            List<String> second = texts("#run-list td:first-child");
            click("Next page");
            click("Previous page");
            assertThat(texts("#run-list td:first-child")).isEqualTo(second);

            browser.findElement(By.cssSelector("option[value=load_orders]")).click();
            browser.findElement(By.cssSelector("option[value=unsuccessful]")).click();
            browser.findElement(By.name("since")).sendKeys("20 days ago");
            browser.findElement(By.name("parameter")).sendKeys("source=erp", Keys.ENTER);
            awaitText("Clear");
            see("runs-filtered", "orders_customer_fk");
            assertThat(texts("#run-list .badge")).containsExactly("FAILED", "FAILED");

            click("load_orders");
            click("7 days");
            see("job-week", "Steps by run");
            assertThat(texts("#grid [role=rowheader]"))
                    .containsExactly("Whole run", "extract", "load", "worker", "verify");
            assertThat(browser.findElements(By.cssSelector("#grid .whole"))).hasSize(7);
            assertThat(browser.findElement(By.cssSelector("figure rect")).getDomAttribute("x"))
                    .as("the oldest bar stands above the axis's first date")
                    .isEqualTo("4.14%");
            browser.findElement(By.cssSelector("#grid [role=cell] .bad")).click();
            awaitText("in the step worker:partition2");

            browser.findElement(By.id("key")).sendKeys("o-7041", Keys.ENTER);
            awaitText("These keys are near");
            see("near-keys", "O-70412");
            click("O-70413");
            see("story", "unresolved");
        }
    }
}
