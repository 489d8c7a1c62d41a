package io.icewake.console.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Holds what the log draws and exports against what the command answers. */
class AuditLogBrowserTest extends Browser {
  private static final int PAGE = 50;

  @BeforeEach
  void recordThreeWeeks() throws Exception {
    Random random = new Random(3);
    history.setClock(Instant.parse("2026-03-01T00:00:00Z"));
    history.create("rides", "id", "rider", "fare");
    history.create("stations", "id", "rider");
    for (int i = 0; i < 24_000; i++) {
      history.setClock(history.now().plusSeconds(random.nextInt(150) - 1));
      String table = random.nextBoolean() ? "rides" : "stations";
      String column = random.nextBoolean() ? "id" : "rider";
      IcewakeRecord.Builder record =
          switch (random.nextInt(10)) {
            case 0 -> history.statement(Operation.SET);
            case 1, 2 ->
                history.copy(table, column, "mart", "x").sql("INSERT " + "x, ".repeat(100));
            default -> history.query(table, column);
          };
      record
          .engine(i % 5 == 0 ? "trino" : null)
          .user("user" + random.nextInt(3))
          .status(random.nextInt(9) == 0 ? Status.FAILED : Status.SUCCEEDED)
          .tags(Map.of("task", "t" + random.nextInt(2)));
    }
    browser.get(serve() + "#/audit");
    // The command shows its progress while it builds its index.
    assertThat(run("audit").code()).isZero();
  }

  private List<String> ids(String filter) throws IOException {
    return each(json(("audit " + filter).strip()), "id");
  }

  private static void awaitRows(List<String> all, int page) throws Exception {
    List<String> ids = all.subList(page * PAGE, Math.min(all.size(), (page + 1) * PAGE));
    await(() -> values("[aria-busy=false] tbody tr", "e.dataset.id").equals(ids));
  }

  private void assertDrawn(String filter) throws Exception {
    List<String> all = ids(filter);
    assertThat(all).isNotEmpty();
    awaitRows(all, 0);
    awaitText(".matches", String.format(Locale.ROOT, "%,d matching", all.size()));
  }

  private static void type(String name, CharSequence... keys) {
    browser
        .findElement(By.name(name))
        .sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, String.join("", keys));
  }

  @Test
  void drawsTheCommandsAnswerAfterEachKindOfFilterChange() throws Exception {
    assertDrawn("--hide-settings");
    assertThat(texts(".users .chip")).hasSize(4);
    click("input[name=settings]");
    assertDrawn("");
    type("engine", "trino", Keys.ENTER);
    assertDrawn("--engine trino");
    assertThat(texts("[aria-busy=false] tbody tr[data-id] td:nth-child(3)")).containsOnly("trino");
    type("engine");
    type("user", "user1", Keys.ENTER);
    assertDrawn("--user user1");
    click("[name=status] [value=FAILED]");
    assertDrawn("--user user1 --status failed");
    type("user", Keys.ENTER);
    assertDrawn("--status failed");
    click("[name=status] [value='']");
    assertDrawn("");
    type("column", "rides.rider", Keys.ENTER);
    assertDrawn("--table rides --column rider");
    click("[name=operation] [value=INSERT]");
    assertDrawn("--table rides --column rider --operation insert");
    browser.navigate().back();
    assertDrawn("--table rides --column rider");
    type("column");
    type("table", "mart", Keys.ENTER);
    assertDrawn("--table mart");
    type("table");
    click("[name=access] [value=READ]");
    assertDrawn("--access read");
    type("tag", "task=t1", Keys.ENTER);
    assertDrawn("--access read --tag task=t1");
    type("since", "2026-03-04");
    type("until", "2026-03-06", Keys.ENTER);
    assertDrawn("--access read --tag task=t1 --since 2026-03-04 --until 2026-03-06");

    type("until", "2026-03-02", Keys.ENTER);
    awaitText(".problem", "reversed");
    type("until");
    type("tag", "tsak=t1", Keys.ENTER);
    follow("task=t1");
    assertDrawn("--access read --tag task=t1 --since 2026-03-04");
  }

  @Test
  void pagesBothWaysAndOpensARecordByKeyboard() throws Exception {
    List<String> all = ids("--hide-settings");
    int page = 0;
    for (int step : new int[] {1, 1, 1, -1, -1, -1}) {
      awaitRows(all, page);
      follow(step > 0 ? "Older" : "Newer");
      page += step;
    }
    awaitRows(all, 0);

    browser.findElement(By.cssSelector("td a.plain")).sendKeys(Keys.ENTER);
    awaitText(".drawer pre.json", all.get(0));
    press(Keys.ESCAPE);
    await(() -> texts(".drawer").isEmpty());
    assertThat(values("tr:has(:focus)", "e.dataset.id")).containsExactly(all.get(0));
    press(Keys.PAGE_DOWN);
    await(() -> values("main", "e.scrollTop > 0").contains("true"));
  }

  @Test
  void exportsTheCommandsAnswerForWhatIsTyped() throws Exception {
    String whole = export("icewake-audit-log.csv");
    assertThat(whole.lines().count()).isGreaterThan(20_000);
    assertThat(whole.equals(text("audit --hide-settings --format csv"))).isTrue();

    type("table", "mart");
    String filtered = export("icewake-audit-log-mart.csv");
    assertThat(filtered.equals(text("audit --table mart --format csv"))).isTrue();
    assertThat(filtered.lines().skip(1)).allMatch(line -> line.matches(".*(x, ){100}.*,\\d+,.*"));
    assertDrawn("--table mart");
  }
}
