package io.icewake.spark.support;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.mutable.ListBuffer;

/** Conversions that compile alike against Scala 2.12 and 2.13. */
public final class Scalas {
  private Scalas() {}

  public static <T> List<T> list(scala.collection.Iterable<? extends T> items) {
    List<T> list = new ArrayList<>();
    for (Iterator<? extends T> each = items.iterator(); each.hasNext(); ) {
      list.add(each.next());
    }
    return list;
  }

  /** For a collection that was reached by reflection. */
  public static <T> List<T> list(@Nullable Object items, Class<T> type) {
    List<T> list = new ArrayList<>();
    if (items instanceof scala.collection.Iterable<?> iterable) {
      for (Iterator<?> each = iterable.iterator(); each.hasNext(); ) {
        list.add(type.cast(each.next()));
      }
    }
    return list;
  }

  public static Map<String, String> map(scala.collection.Map<?, ?> entries) {
    Map<String, String> map = new LinkedHashMap<>();
    for (Tuple2<?, ?> entry : Scalas.<Tuple2<?, ?>>list(entries)) {
      map.put(String.valueOf(entry._1()), String.valueOf(entry._2()));
    }
    return map;
  }

  @SuppressWarnings("unchecked") // Java sees a raw result of `+` in Scala 2.13.
  public static scala.collection.immutable.Map<String, String> immutable(Map<String, String> map) {
    scala.collection.immutable.Map<String, String> result =
        scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<String, String> entry : map.entrySet()) {
      result = result.$plus(new Tuple2<>(entry.getKey(), entry.getValue()));
    }
    return result;
  }

  public static <T> scala.collection.immutable.List<T> immutable(List<T> items) {
    ListBuffer<T> buffer = new ListBuffer<>();
    items.forEach(buffer::$plus$eq);
    return buffer.toList();
  }

  public static <T> @Nullable T orNull(Option<T> option) {
    return option.isDefined() ? option.get() : null;
  }
}
