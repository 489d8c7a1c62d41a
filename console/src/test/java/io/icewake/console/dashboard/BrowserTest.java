package io.icewake.console.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.icewake.model.ChangeType;
import io.icewake.model.Status;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** The dashboard in headless Chromium. */
class BrowserTest extends DashboardTest {
  private static ChromeDriver browser;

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
      String home = new File("target/browser-home").getAbsolutePath();
      browser =
          new ChromeDriver(
              new ChromeDriverService.Builder()
                  .usingDriverExecutable(driver.get())
                  .withEnvironment(Map.of("HOME", home))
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
          .allMatch(message -> message.contains("status of 404"));
    }
  }

  @AfterAll
  static void stopBrowser() {
    if (browser != null) {
      browser.quit();
    }
  }

  private static Optional<File> onPath(String... names) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst();
  }

  /** Read in one step, since a live page may be drawn again between two. */
  private static List<String> texts(String selector) {
    Object texts =
        browser.executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
            selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  private static void awaitText(String selector, String text) throws Exception {
    await(() -> texts(selector).stream().anyMatch(found -> found.contains(text)));
  }

  private static void click(String selector) throws Exception {
    await(() -> !texts(selector).isEmpty());
    browser.findElement(By.cssSelector(selector)).click();
  }

  private void shop() {
    history.create("orders", "id", "price");
    history.create("sales", "key", "amount");
    history.create("totals", "revenue");
    history.copy("orders", "id", "sales", "key");
    history.copy("orders", "price", "sales", "amount");
    history.copy("sales", "amount", "totals", "revenue");
  }

  @Test
  void theGraphExpandsToColumnsAndLightsAPathThatItsAddressKeeps() throws Exception {
    shop();
    browser.get(serve().toString());
    awaitText(".node", "totals");
    assertThat(texts(".node strong")).containsExactlyInAnyOrder("orders", "sales", "totals");

    click("[data-table='lake.db.sales'] .head");
    click("input[name=columns]");
    click(".column[title^=amount]");
    awaitText(".column.lit", "revenue");
    browser.navigate().refresh();
    awaitText(".column.lit", "revenue");
    assertThat(texts(".column.lit span")).containsExactlyInAnyOrder("price", "amount", "revenue");
    assertThat(texts(".link.thin.lit")).hasSize(2);
  }

  @Test
  void searchLeadsToTheTablePageAndItsSnapshots() throws Exception {
    shop();
    browser.get(serve().toString());
    awaitText("h1", "Overview");
    browser.findElement(By.cssSelector(".search input")).sendKeys("pric");
    awaitText(".suggestions a", "column of lake.db.orders");
    browser.findElement(By.cssSelector(".search input")).sendKeys(Keys.ESCAPE);
    browser.findElement(By.cssSelector(".search input")).sendKeys("SALES");
    awaitText(".suggestions a", "lake.db.sales");
    click(".suggestions a");

    awaitText("h1", "lake.db.sales");
    assertThat(texts("td")).contains("key", "amount");
    assertThat(texts(".timeline strong")).containsExactly("table created");
    assertThat(texts(".chart rect.writes")).hasSize(30).anyMatch(bar -> !bar.endsWith(" 0 writes"));
    click("td a.mono");
    awaitText(".stat", "Writes built on it");
  }

  @Test
  void theLogFiltersUpdatesLiveAndShowsMarkupAsText() throws Exception {
    String markup = "<img src=x onerror=alert(1)>";
    history.query("t").user("ana").sql("first");
    history.query("t").user("bob").sql("other");
    String address = serve().toString();
    browser.get(address + "#/audit");
    awaitText("td", "other");
    browser.findElement(By.name("user")).sendKeys("ana", Keys.ENTER);
    await(() -> texts("td code").equals(List.of("first")));

    history.insert(markup, "t").user("ana").sql(markup).tags(Map.of("task", "nightly"));
    history.save();
    awaitText("td code", markup);
    click("td code");
    awaitText(".drawer pre.json", "\"task\": \"nightly\"");
    assertThat(texts("main img")).isEmpty();
    browser.get(address + "#/lineage");
    awaitText(".node strong", markup);
    assertThat(texts("main img")).isEmpty();
  }

  @Test
  void showsTheFindingsAndSuggestsNames() throws Exception {
    shop();
    history.alter("orders", ChangeType.COLUMN_DROPPED, "price", null, "id");
    for (int i = 0; i < 3; i++) {
      history.query("sales").user("eve").status(Status.DENIED);
    }
    String address = serve().toString();
    browser.get(address + "#/governance");
    await(() -> texts(".card h2").size() == 8);
    assertThat(texts("td")).contains("eve", "column dropped", "lake.db.totals");

    browser.get(address + "#/table?name=ordres");
    click(".chip");
    awaitText("h1", "lake.db.orders");
  }

  @Test
  void staysReadableWithTwoThousandTables() throws Exception {
    for (int i = 0; i < 2000; i++) {
      history.insert("t" + i, "hub");
    }
    String address = serve().toString();
    browser.get(address + "#/lineage");
    awaitText(".node.focus", "hub");
    assertThat(texts(".node")).hasSize(9);
    assertThat(texts(".more")).containsExactly("+1992");
    click(".more");
    await(() -> texts(".node").size() == 17);

    browser.get(address + "#/tables");
    awaitText(".heading", "2,001 tables");
    assertThat(texts("tbody tr")).hasSize(100);
  }
}
