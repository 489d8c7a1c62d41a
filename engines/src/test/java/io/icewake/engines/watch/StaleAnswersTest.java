package io.icewake.engines.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.View;
import org.junit.jupiter.api.Test;

/** The catalog answers with metadata that it has replaced, as a cache or a replica may. */
class StaleAnswersTest extends WatchFixture {
  private static String file(Table table) {
    return ((HasTableOperations) table).operations().current().metadataFileLocation();
  }

  private void answerWith(String file) throws SQLException {
    update("catalog.db", "UPDATE iceberg_tables SET metadata_location = ?", file);
  }

  private void assertIgnored(String stale, String present) throws Exception {
    look();
    for (String file : new String[] {stale, present}) {
      answerWith(file);
      assertThat(look()).allMatch(record -> record.watch() != null);
    }
  }

  @Test
  void olderMetadataIsNoChangeUnlessItLasts() throws Exception {
    Table table = create("t");
    append(table);
    String beforeCommit = file(table);
    append(table);
    assertIgnored(beforeCommit, file(table));
    String beforeColumn = file(table);
    table.updateSchema().addColumn("a", Types.IntegerType.get()).commit();
    assertIgnored(beforeColumn, file(table));

    answerWith(beforeColumn);
    pass(Duration.ofHours(2));
    assertThat(changes(look())).containsExactly("COLUMN_DROPPED t a int>");
  }

  @Test
  void norIsTheTableThatHadTheNameBefore() throws Exception {
    String old = file(create("t"));
    look();
    catalog.dropTable(shop("t"), false);
    assertIgnored(old, file(create("t")));
  }

  @Test
  void norATableUnderItsOldNameUnlessItIsRenamedBack() throws Exception {
    String file = file(create("a"));
    look();
    catalog.renameTable(shop("a"), shop("b"));
    look();
    catalog.registerTable(shop("a"), file);
    assertThat(look()).allMatch(record -> record.watch() != null);
    catalog.dropTable(shop("b"), false);
    assertThat(changes(look())).containsExactly("TABLE_RENAMED a b>a");
  }

  @Test
  void norAViewsEarlierVersionUnlessItIsDefinedAgain() throws Exception {
    View view = define("SELECT 1");
    String first = ((BaseView) view).operations().current().metadataFileLocation();
    assertIgnored(
        first, ((BaseView) define("SELECT 2")).operations().current().metadataFileLocation());
    define("SELECT 1");
    assertThat(changes(look())).containsExactly("VIEW_REPLACED v");
  }

  private View define(String sql) throws InterruptedException {
    Thread.sleep(2);
    return catalog
        .buildView(shop("v"))
        .withSchema(SCHEMA)
        .withDefaultNamespace(Namespace.of("shop"))
        .withQuery("trino", sql)
        .createOrReplace();
  }
}
