package io.icewake.endtoend.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The second example, as the README starts it. */
@Tag("all")
class ShopExampleTest {
  @TempDir Path home;

  @Test
  void oneCommandShowsTasksALabelAndABadLoad() throws Exception {
    String out =
        new Launcher(home, "3.5", Launcher.ROOT.resolve("examples/shop/run")).output("shop");

    assertThat(out.replaceAll(" +", " "))
        .containsPattern("lake.shop.orders \\S+ \\S+ 4\\d\\d 20\\d 2 load_orders")
        .containsPattern("join_customers \\S+\n sum_up_sales \\S+\n export_call_list ")
        .contains(
            "lake.shop.order_details contact ← lake.shop.customers.phone",
            "owner_team=finance",
            "change.sql: 3 breaks")
        .doesNotContain("daily_sales buyers");
  }
}
