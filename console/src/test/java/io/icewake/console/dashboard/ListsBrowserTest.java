package io.icewake.console.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.model.ChangeType;
import io.icewake.model.Column;
import io.icewake.model.Omission;
import io.icewake.model.Part;
import io.icewake.model.Status;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Long lists, their exports, and the links and searches that lead on from them. */
class ListsBrowserTest extends Browser {
  @Test
  void allOfAPageIsReachedExportedAndPrinted() throws Exception {
    history.create("people", "phone");
    history.label("people", "phone", "pii");
    history.create("copy", "number");
    history.copy("people", "phone", "copy", "number");
    history.insert("lost").incomplete(List.of(new Omission(Part.TABLES, "made from an RDD")));
    for (int i = 0; i < 600; i++) {
      history.query("people", "phone").user(i == 0 ? "=1+1" : "reader" + i);
    }
    URI server = serve();
    browser.get(view(server, "labels?label=pii"));
    awaitText(card("Read by"), "1 to 10 of 601");
    String labels = export("icewake-labels-pii.csv");
    assertThat(labels.lines().filter(line -> line.startsWith("\"Read by\""))).hasSize(601);
    assertThat(labels)
        .contains(
            "\"'=1+1\"",
            "\"copy\",\"number\"",
            "Covers ",
            "are not all known",
            "\"Left the lake\"");

    browser.get(view(server, "table?name=people"));
    awaitText(card("Readers"), "1 to 10 of 601");
    assertThat(
            export("icewake-table-people.csv")
                .lines()
                .filter(line -> line.startsWith("\"Readers\"")))
        .hasSize(601);
    browser.executeScript("dispatchEvent(new Event('beforeprint'))");
    assertThat(texts(card("Readers") + " tbody tr")).hasSize(601);
    assertThat(values("a", "e.href + location")).noneMatch(link -> link.contains("token"));
    browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", "print"));
    assertThat(values("main", "e.scrollHeight > 10000 && e.scrollHeight <= e.clientHeight"))
        .containsExactly("true");
    browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", ""));

    browser.get(view(server, "audit"));
    click(".users summary");
    browser.findElement(By.cssSelector("input.filter")).sendKeys("reader599");
    followIn(card("Users"), "reader599");
    awaitText(".matches", "1 matching statement,");

    browser.get(view(server, "impact?table=people"));
    followIn(card("Read in"), "Next");
    awaitText(card("Read in"), "11 to 20 of 601");
    browser.executeScript("document.querySelector('main').scrollTo(0, 5000)");
    List<String> place = values("main", "e.scrollTop");
    assertThat(place).doesNotContain("0");
    click(card("Read in") + " tr:last-child a");
    awaitText("h1", "Audit log");
    browser.navigate().back();
    awaitText(card("Read in"), "11 to 20 of 601");
    await(() -> values("main", "e.scrollTop").equals(place));
    assertThat(export("icewake-impact-people.csv")).contains("\"Owners to tell\"", "\"reader599\"");

    browser.get(view(server, "table?name=copy"));
    awaitText(card("Labels"), "numberpiilake.db.people.phone");
    stopBackground();
    follow("Export CSV");
    awaitText(".notice.bad", "Nothing was exported");
  }

  @Test
  void aCountLeadsToTheStatementsThatWereCounted() throws Exception {
    history.setClock(Instant.now().minus(Duration.ofDays(40)));
    history.create("orders", "id", "amount");
    history.create("other", "amount");
    history.query("orders", "amount").user("ana");
    history.query("orders").user("ana").status(Status.DENIED);
    history.setClock(Instant.now().minus(Duration.ofDays(1)));
    history.query("other", "amount").user("ana");
    history.query("orders", "id").user("ana");
    history.query("orders", "amount").user("ana");
    for (int i = 0; i < 3; i++) {
      history.query("orders", "amount").user("ana").status(Status.DENIED);
    }
    URI server = serve();
    browser.get(view(server, "impact?table=orders&column=amount"));
    follow("ana");
    awaitText(".matches", "1 matching statement,");
    browser.get(view(server, "governance?section=denials"));
    follow("ana");
    awaitText(".matches", "3 matching statements");

    browser.get(view(server, "audit?column=db.orders.amont"));
    follow("db.orders.amount");
    awaitText(".matches", "5 matching statements");
  }

  @Test
  void impactShowsWritersOtherEnginesAndDoubts() throws Exception {
    history.insert("orders", "raw").tags(Map.of("task", "load"));
    history.insert("mart", "orders").tags(Map.of("task", "build"));
    history.query("orders").user("ana").engine("trino");
    browser.get(view(serve(), "impact?table=orders"));
    awaitText(card("Tasks that write") + " tbody tr:first-child", "loadwrites it");
    awaitText(card("Tasks that write") + " tbody tr", "buildbuilds on it");
    awaitText(card("Read in"), "ana");
    awaitText(".coverage .period", "Trino's queries are recorded from");
    awaitText(".coverage li", "No record shows the making of");
  }

  @Test
  void searchFindsQuotedNamesFieldsEarlierNamesAndTasks() throws Exception {
    history.create("`my orders`", "unit price", "fare", "tip");
    history.alter(
        "`my orders`", ChangeType.COLUMN_RENAMED, "fare", "charge", "unit price", "charge", "tip");
    history.alter("`my orders`", ChangeType.COLUMN_DROPPED, "tip", null, "unit price", "charge");
    Column home = Column.builder().name("home").type("struct<city:string>").build();
    history
        .insert(history.commit("people", 1).schema(List.of(home)))
        .tags(Map.of("task", "nightly"));
    browser.get(serve().toString());
    awaitText("h1", "Overview");
    for (List<String> search :
        List.of(
            List.of("db.my orders", "lake.db.`my orders`"),
            List.of("`unit price`", "unit pricecolumn of"),
            List.of("people.home.ci", "home.citycolumn of lake.db.people"),
            List.of("fare", "chargecolumn of lake.db.`my orders`, formerly fare"),
            List.of("NIGHT", "nightlytask"),
            List.of("tip", "tipdropped column of"))) {
      press(Keys.ESCAPE, "/", search.get(0));
      awaitText(".suggestions a", search.get(1));
    }
    press(Keys.ENTER);
    awaitText("h1", "tip dropped");
  }
}
