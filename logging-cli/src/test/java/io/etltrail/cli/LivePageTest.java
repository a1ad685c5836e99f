package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Step;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

/** What a page that refreshes itself does to its reader. */
class LivePageTest extends InBrowser {

    @Test
    void aFilterThatIsHalfFilledInOutlastsRefreshes() {
        try (EtlTrail trail = EtlTrail.builder().home(home).open();
                Served served = Served.on(home)) {
            trail.job("load").start().succeed();
            trail.flush();
            browser.get(served.url("runs"));
            browser.findElement(By.name("job")).sendKeys("load");
            browser.findElement(By.name("since")).sendKeys("2026-11");
            awaitText("Updates are paused while a field is in use.");
            browser.findElement(By.tagName("h1")).click();

            trail.job("archive").start().succeed();
            trail.flush();
            browser.executeScript("return refresh().then(refresh)");
            assertThat(texts("#run-list a")).contains("archive");
            assertThat(browser.findElement(By.name("job")).getDomProperty("value"))
                    .isEqualTo("load");
            assertThat(browser.findElement(By.name("since")).getDomProperty("value"))
                    .isEqualTo("2026-11");
        }
    }

    @Test
    void aRefreshSwapsInNothingButOurOwnPage() {
        try (EtlTrail trail = EtlTrail.builder().home(home).open();
                Served served = Served.on(home)) {
            trail.run(
                    "load",
                    run -> run.step(
                            "copy",
                            step -> step.record("K").rejected("E1", "<main id=content data-live=2>from a row</main>")));
            trail.flush();
            browser.get(served.url("run?id=1"));

            browser.executeScript("history.replaceState(null, '', 'rejects.csv?run=1')");
            assertThat(browser.executeScript("return refresh()")).asString().contains("could not be refreshed");
            browser.executeScript("fetch = async () => new Response('<div id=content>Log in</div>',"
                    + " {headers: {'Content-Type': 'text/html'}})");
            assertThat(browser.executeScript("return refresh()")).asString().contains("could not be refreshed");

            assertThat(texts("h1")).containsExactly("Run 1");
        }
    }

    @Test
    void aRefreshKeepsWhatTheReaderDidAndSaysWhenItIsPaused() {
        try (EtlTrail trail = EtlTrail.builder().home(home).open();
                Served served = Served.on(home)) {
            Run run = trail.job("load").start();
            Step step = run.startStep("copy");
            IntStream.range(0, 40).forEach(i -> step.warning("warning " + i + "\nand its second line"));
            trail.flush();
            browser.get(served.url("run?id=" + run.id()));
            // Whatever the window's width, the steps are now a table that scrolls sideways.
            browser.executeScript("document.styleSheets[0].insertRule('#steps { min-width: 3000px !important }')");
            browser.findElement(By.cssSelector("details[id^=event] summary")).click();
            browser.findElement(By.id("key")).sendKeys("ORD-4");
            browser.executeScript("document.getElementById('steps').parentElement.scrollLeft = 120; scrollTo(0, 300)");
            String state = "return [document.getElementById('steps').parentElement.scrollLeft, scrollY,"
                    + " document.querySelectorAll('details[id^=event][open]').length, document.getElementById('key').value]";

            step.inserted(4_321);
            trail.flush();
            browser.executeScript("return refresh()");
            assertThat(browser.getPageSource()).contains("4,321");
            assertThat(browser.executeScript(state)).isEqualTo(List.of(120L, 300L, 1L, "ORD-4"));

            browser.executeScript("getSelection().selectAllChildren(document.querySelector('h1'))");
            awaitText("Updates are paused while text is selected.");
            step.succeed();
            run.succeed();
            trail.flush();
            browser.executeScript("return refresh()");
            assertThat(browser.executeScript("return getSelection().toString()"))
                    .isEqualTo("Run 1");
            browser.executeScript("getSelection().removeAllRanges()");
            awaitText("SUCCEEDED");
            assertThat(page()).doesNotContain("paused");
        }
    }
}
