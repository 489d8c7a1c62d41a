package io.icewake.spark.support;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Attaches facts to Spark's objects without keeping them alive; a tag on a plan would be copied by
 * rules and sent to executors. Any thread may use it.
 *
 * <p>It rests on a map that every driver has compiled. Guava's stays in the interpreter, where it
 * takes a tenth of the hook's time.
 */
public final class WeakIdentityMap<K, V> {
  /** Shared, so that a map which is seldom written also lets go of its values. */
  private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

  private final Map<Key, V> entries = new ConcurrentHashMap<>();

  public @Nullable V get(K key) {
    return entries.isEmpty() ? null : entries.get(new Key(key));
  }

  public void put(K key, V value) {
    entries.put(lasting(key), value);
  }

  /** Returns the value that was there, if one was. */
  public @Nullable V putIfAbsent(K key, V value) {
    return entries.putIfAbsent(lasting(key), value);
  }

  /** The value that is there, or else this one, which is there from then on. */
  public V getOrPut(K key, V value) {
    V known = putIfAbsent(key, value);
    return known != null ? known : value;
  }

  public @Nullable V remove(K key) {
    return entries.remove(new Key(key));
  }

  private Key lasting(K key) {
    for (Reference<?> dead = COLLECTED.poll(); dead != null; dead = COLLECTED.poll()) {
      ((Key) dead).owner.remove(dead);
    }
    return new Key(key, entries, COLLECTED);
  }

  private static final class Key extends WeakReference<Object> {
    private final Map<Key, ?> owner;
    private final int hash;

    Key(Object object) {
      this(object, Map.of(), null);
    }

    Key(Object object, Map<Key, ?> owner, @Nullable ReferenceQueue<Object> queue) {
      super(object, queue);
      this.owner = owner;
      this.hash = System.identityHashCode(object);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object object = get();
      return other == this || (object != null && other instanceof Key key && key.get() == object);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
