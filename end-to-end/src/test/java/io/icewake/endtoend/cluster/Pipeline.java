package io.icewake.endtoend.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.model.Commit;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.OutputColumn;
import io.icewake.model.Read;
import io.icewake.model.Write;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The script that must give the same records on every catalog and with every way to submit. */
public final class Pipeline {
  private static final String SCRIPT =
      """
      CREATE NAMESPACE $
      CREATE TABLE $.arrivals (sku STRING, units INT, day DATE) USING iceberg PARTITIONED BY (day)
      INSERT INTO $.arrivals VALUES ('a', 1, DATE '2027-01-01'), ('b', 2, DATE '2027-01-02')
      CREATE TABLE $.stock USING iceberg AS SELECT sku, sum(units) AS qty FROM $.arrivals GROUP BY sku
      MERGE INTO $.stock t USING $.arrivals s ON t.sku = s.sku WHEN MATCHED THEN UPDATE SET qty = s.units
      SELECT qty FROM $.stock WHERE sku = 'a'
      ALTER TABLE $.stock ADD COLUMN note STRING
      !INSERT INTO $.stock SELECT sku, missing, sku FROM $.arrivals
      DROP TABLE $.arrivals""";

  /** Snapshots are numbered as they first appear. */
  private static final List<String> EXPECTED =
      List.of(
          "CREATE_NAMESPACE SUCCEEDED NAMESPACE_CREATED",
          "CREATE_TABLE SUCCEEDED writes $.arrivals TABLE_CREATED",
          "INSERT SUCCEEDED writes $.arrivals@1+2",
          "CREATE_TABLE_AS_SELECT SUCCEEDED reads $.arrivals@1 writes $.stock@2+2"
              + " sku<$.arrivals.sku qty<$.arrivals.units TABLE_CREATED",
          "MERGE SUCCEEDED reads $.arrivals@1 reads $.stock@2 writes $.stock@3+2"
              + " qty<$.arrivals.units",
          "QUERY SUCCEEDED reads $.stock@3",
          "ALTER_TABLE SUCCEEDED writes $.stock COLUMN_ADDED",
          "INSERT FAILED reads $.arrivals writes $.stock",
          "DROP_TABLE SUCCEEDED writes $.arrivals TABLE_DROPPED");

  private Pipeline() {}

  /** In the notation of {@link RunningJob#run}, for a namespace such as {@code lake.shop}. */
  public static List<String> statements(String namespace) {
    return SCRIPT.replace("$", namespace).lines().toList();
  }

  /** Picks the records whose text names the namespace. */
  public static List<IcewakeRecord> recordsOf(String namespace, List<IcewakeRecord> all) {
    return all.stream()
        .filter(record -> record.sql() != null && record.sql().contains(" " + namespace))
        .toList();
  }

  /** Checks the records of one run of the script, and returns them. */
  public static List<IcewakeRecord> check(String namespace, List<IcewakeRecord> all) {
    List<IcewakeRecord> records = recordsOf(namespace, all);
    List<String> snapshots = new ArrayList<>();
    assertThat(records.stream().map(record -> summary(record, snapshots).replace(namespace, "$")))
        .as(namespace)
        .containsExactlyElementsOf(EXPECTED);
    return records;
  }

  private static String summary(IcewakeRecord record, List<String> snapshots) {
    StringBuilder text = new StringBuilder(record.operation() + " " + record.status());
    for (Read read : record.reads().stream().sorted(Comparator.comparing(Read::name)).toList()) {
      text.append(" reads ").append(read.name());
      if (record.error() == null) {
        read.snapshotIds().forEach(id -> text.append('@').append(snapshots.indexOf(id) + 1));
      }
    }
    for (Write write : record.writes()) {
      text.append(" writes ").append(write.name());
      for (Commit commit : write.commits()) {
        snapshots.add(commit.snapshotId());
        text.append('@').append(snapshots.size()).append('+').append(commit.addedRows());
      }
      for (OutputColumn column :
          record.error() == null ? write.columns() : List.<OutputColumn>of()) {
        String sources =
            column.sources().stream()
                .filter(source -> !source.dataset().equals(write.name()))
                .map(source -> source.dataset() + "." + source.column())
                .collect(Collectors.joining(","));
        text.append(sources.isEmpty() ? "" : " " + column.name() + "<" + sources);
      }
    }
    if (!record.changes().isEmpty()) {
      text.append(' ').append(record.changes().get(0).type());
    }
    if (record.error() == null) {
      record.incomplete().forEach(omission -> text.append(" lacks ").append(omission));
    }
    return text.toString();
  }
}
