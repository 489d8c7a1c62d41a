package io.icewake.console.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Drives the dashboard in headless Chromium. */
abstract class Browser extends DashboardTest {
  /** The tests run in two processes, and each has a browser of its own. */
  private static final Path HOME =
      Path.of("target", "browser-" + ProcessHandle.current().pid()).toAbsolutePath();

  static final Path DOWNLOADS = HOME.resolve("downloads");

  static ChromeDriver browser;

  @BeforeEach
  void startBrowser() {
    Optional<File> chromium = onPath("chromium", "chromium-browser", "google-chrome");
    Optional<File> driver = onPath("chromedriver");
    boolean found = chromium.isPresent() && driver.isPresent();
    if ("true".equals(System.getenv("CI"))) {
      assertThat(found).as("chromium and chromedriver are on the PATH").isTrue();
    } else if (!found) {
      System.err.println("Skipping a browser test: chromium or chromedriver is not on the PATH");
    }
    assumeTrue(found, "chromium and chromedriver are on the PATH");
    if (browser == null) {
      ChromeOptions options =
          new ChromeOptions()
              .setBinary(chromium.get())
              .addArguments(
                  "--headless",
                  "--disable-gpu",
                  "--disable-quic",
                  "--no-first-run",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-sync",
                  "--disable-dev-shm-usage",
                  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                  "--window-size=1440,900");
      if (System.getProperty("user.name").equals("root")) {
        options.addArguments("--no-sandbox");
      }
      options.setCapability("goog:loggingPrefs", Map.of("browser", Level.SEVERE.getName()));
      options.setExperimentalOption(
          "prefs", Map.of("download.default_directory", DOWNLOADS.toString()));
      browser =
          new ChromeDriver(
              new ChromeDriverService.Builder()
                  .usingDriverExecutable(driver.get())
                  .withEnvironment(Map.of("HOME", HOME.toString()))
                  .build(),
              options);
    }
  }

  @AfterEach
  void noScriptHasFailed() {
    if (browser != null) {
      browser.get("about:blank");
      assertThat(browser.manage().logs().get("browser").getAll())
          .extracting(LogEntry::getMessage)
          .allMatch(message -> message.contains("Failed to load resource"));
    }
  }

  @AfterAll
  static void stopBrowser() {
    if (browser != null) {
      browser.quit();
      browser = null;
    }
  }

  private static Optional<File> onPath(String... names) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst();
  }

  /** Read in one step, since a live page may be drawn again between two. */
  static List<String> texts(String selector) {
    return values(selector, "e.textContent");
  }

  /** The value of an expression for each element {@code e}. */
  static List<String> values(String selector, String expression) {
    Object values =
        browser.executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(e => " + expression + ")",
            selector);
    return ((List<?>) values).stream().map(String::valueOf).toList();
  }

  static void press(CharSequence... keys) {
    new Actions(browser).sendKeys(keys).perform();
  }

  /** Clicks the first link or button with this text. */
  static void follow(String text) throws Exception {
    followIn("body", text);
  }

  static void followIn(String selector, String text) throws Exception {
    String script =
        "return [...document.querySelectorAll(arguments[0] + ' :is(a, button):not(:disabled)')].find(e => e.textContent.trim() === arguments[1])";
    await(() -> browser.executeScript(script, selector, text) != null);
    ((WebElement) browser.executeScript(script, selector, text)).click();
  }

  /** Selects the card whose title starts so. */
  static String card(String title) {
    return ".card[aria-label^='" + title + "']";
  }

  /** Exports the page, and gives the file, which must have this name. */
  static String export(String name) throws Exception {
    Path file = DOWNLOADS.resolve(name);
    Files.deleteIfExists(file);
    follow("Export CSV");
    await(() -> Files.exists(file) && Files.size(file) > 0);
    return Files.readString(file).substring(1).replace("lake.db.", "");
  }

  /** Whether an element lies wholly within the graph's frame, as an expression. */
  static String inFrame(String element) {
    return """
        ((a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom)(
          %s.getBoundingClientRect(), document.querySelector('.frame').getBoundingClientRect())"""
        .formatted(element);
  }

  /** The address of a view, such as {@code table?name=t}, as the page itself writes it. */
  static String view(URI server, String view) {
    return server.resolve(view) + (view.contains("?") ? "&" : "?") + server.getQuery();
  }

  static void awaitText(String selector, String text) throws Exception {
    try {
      await(() -> texts(selector).stream().anyMatch(found -> found.contains(text)));
    } catch (AssertionError late) {
      throw new AssertionError("No " + selector + " has " + text + " in " + texts("main"), late);
    }
  }

  static void click(String selector) throws Exception {
    await(() -> !texts(selector).isEmpty());
    browser.findElement(By.cssSelector(selector)).click();
  }
}
