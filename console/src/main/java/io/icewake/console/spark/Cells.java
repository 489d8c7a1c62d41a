package io.icewake.console.spark;

import io.icewake.console.output.Json;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Spark's values as plain Java ones, with times in the session's zone. */
final class Cells {
  private final ZoneId zone;

  Cells(ZoneId zone) {
    this.zone = zone;
  }

  List<@Nullable Object> of(Row row) {
    List<@Nullable Object> cells = new ArrayList<>(row.size());
    for (int i = 0; i < row.size(); i++) {
      cells.add(plain(row.get(i)));
    }
    return cells;
  }

  /** Structs, maps and arrays become JSON text. */
  static @Nullable Object flat(@Nullable Object cell) {
    return cell instanceof Map || cell instanceof List ? Json.encode(cell) : cell;
  }

  private @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Row struct) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      for (int i = 0; i < struct.size(); i++) {
        fields.put(struct.schema().fields()[i].name(), plain(struct.get(i)));
      }
      return fields;
    }
    if (value instanceof scala.collection.Iterable<?> items) {
      return collection(items);
    }
    if (value instanceof Timestamp time) {
      return plain(time.toInstant());
    }
    if (value instanceof Instant time) {
      return plain(LocalDateTime.ofInstant(time, zone));
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
  }

  private Object collection(scala.collection.Iterable<?> items) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    List<@Nullable Object> list = new ArrayList<>();
    for (scala.collection.Iterator<?> each = items.iterator(); each.hasNext(); ) {
      Object item = each.next();
      if (item instanceof Tuple2<?, ?> entry) {
        map.put(flat(plain(entry._1())), plain(entry._2()));
      } else {
        list.add(plain(item));
      }
    }
    return items instanceof scala.collection.Map ? map : list;
  }
}
