package io.icewake.spark.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WeakIdentityMapTest {
  @Test
  void equalKeysAreApart() {
    WeakIdentityMap<List<String>, String> map = new WeakIdentityMap<>();
    List<String> one = new ArrayList<>();
    List<String> other = new ArrayList<>();
    map.put(one, "one");

    assertThat(map.get(other)).isNull();
    assertThat(map.getOrPut(other, "other")).isEqualTo("other");
    assertThat(map.getOrPut(one, "again")).isEqualTo("one");
    assertThat(map.remove(one)).isEqualTo("one");
    assertThat(map.get(one)).isNull();
    assertThat(map.get(other)).isEqualTo("other");
  }

  @Test
  void aWriteToAnyMapFreesTheValuesOfCollectedKeys() throws InterruptedException {
    WeakIdentityMap<Object, Object> idle = new WeakIdentityMap<>();
    WeakIdentityMap<Object, Object> busy = new WeakIdentityMap<>();
    Object kept = new Object();
    idle.put(kept, "kept");
    WeakReference<Object> value = putUnderALostKey(idle);

    for (int i = 0; i < 100 && value.get() != null; i++) {
      System.gc();
      Thread.sleep(10);
      busy.put(kept, i);
    }

    assertThat(value.get()).isNull();
    assertThat(idle.get(kept)).isEqualTo("kept");
  }

  private static WeakReference<Object> putUnderALostKey(WeakIdentityMap<Object, Object> map) {
    Object value = new Object();
    map.put(new Object(), value);
    return new WeakReference<>(value);
  }
}
