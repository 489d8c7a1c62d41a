package io.icewake.spark.support;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reflection, for what Spark and Iceberg keep private and for classes that a driver may lack, such
 * as those of the Hive and Kafka connectors.
 */
public final class Members {
  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new HashMap<>();
          for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                // Scala puts the owner's name before a private field that a closure uses.
                String name = field.getName();
                int mangled = name.lastIndexOf("$$");
                fields.putIfAbsent(mangled < 0 ? name : name.substring(mangled + 2), field);
              }
            }
          }
          return fields;
        }
      };

  private Members() {}

  public static boolean has(Class<?> type, String field) {
    return FIELDS.get(type).containsKey(field);
  }

  /** The field's value; null also when this version of the class has no such field. */
  public static @Nullable Object find(Object target, String field) {
    try {
      Field found = FIELDS.get(target.getClass()).get(field);
      return found == null ? null : found.get(target);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read " + field, e);
    }
  }

  /** The value of a field that must be there, and must not be null. */
  public static <T> T get(Object target, String field, Class<T> type) {
    Object value = find(target, field);
    if (value == null) {
      throw missing(target, field);
    }
    return type.cast(value);
  }

  public static void set(Object target, String field, Object value) {
    Field found = FIELDS.get(target.getClass()).get(field);
    if (found == null) {
      throw missing(target, field);
    }
    try {
      found.set(target, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot set " + field, e);
    }
  }

  private static LinkageError missing(Object target, String field) {
    return new NoSuchFieldError(target.getClass().getName() + "." + field);
  }
}
