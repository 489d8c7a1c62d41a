package io.icewake.spark.support;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.sparkproject.guava.collect.MapMaker;

/**
 * Concurrent collections that compare keys by identity and do not keep them alive. They attach
 * facts to Spark's objects; a tag on a plan would be copied by rules and sent to executors.
 */
public final class Weak {
  private Weak() {}

  public static <K, V> Map<K, V> map() {
    return new MapMaker().weakKeys().concurrencyLevel(8).makeMap();
  }

  public static <K> Set<K> set() {
    return Collections.newSetFromMap(map());
  }
}
