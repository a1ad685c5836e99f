package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Tests of the dashboard in Chromium. {@code -Dscreenshots=DIR} saves each page that they see, at both widths and in both themes. */
abstract class InBrowser {
    static final int DESKTOP = 1280;
    static final int PHONE = 390;

    /** The page's width, and the text of each status, reason, link or control that reaches beyond the screen. */
    private static final String OFF_SCREEN = """
            const width = document.documentElement.clientWidth;
            return [...document.querySelectorAll("html, .badge, .notice, .text, .cut, pre, .button, .tabs a, input, select")]
                .filter((each) => each.getBoundingClientRect().right > width + 1 || each.scrollWidth > width + 1)
                .map((each) => each.tagName + " " + each.textContent.slice(0, 80));
            """;

    static ChromeDriver browser;

    @TempDir
    Path home;

    @BeforeAll
    static void startBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Processes.require("chromium").toFile())
                .addArguments(
                        "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--window-size=1280,900")
                .addArguments(
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--hide-scrollbars");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService driver = new ChromeDriverService.Builder()
                .usingDriverExecutable(Processes.require("chromedriver").toFile())
                .build();
        browser = new ChromeDriver(driver, options);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    static void awaitText(String text) {
        await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(() -> page().contains(text));
    }

    static void click(String link) {
        browser.findElement(By.partialLinkText(link)).click();
    }

    static String page() {
        return browser.findElement(By.tagName("body")).getText();
    }

    static List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    /** Checks that the page has these patterns, and that it fits a phone. */
    static void see(String name, String... patterns) throws IOException {
        String page = page();
        for (String pattern : patterns) {
            assertThat(page).containsPattern(pattern);
        }
        resize(PHONE, 844);
        save(name, PHONE);
        Object offScreen = browser.executeScript(OFF_SCREEN);
        resize(DESKTOP, 900);
        save(name, DESKTOP);
        assertThat((List<?>) offScreen)
                .as("what is off a phone's screen on " + name)
                .isEmpty();
    }

    static void resize(int width, long height) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    static long height() {
        return (Long) browser.executeScript("return document.body.scrollHeight");
    }

    private static void save(String name, int width) throws IOException {
        String folder = System.getProperty("screenshots");
        for (String theme : folder == null ? List.<String>of() : List.of("dark", "light")) {
            browser.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
            resize(width, Math.min(3_000, height()));
            Files.write(
                    Path.of(folder, name + "-" + width + "-" + theme + ".png"),
                    browser.getScreenshotAs(OutputType.BYTES));
        }
    }
}
