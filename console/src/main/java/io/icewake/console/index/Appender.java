package io.icewake.console.index;

import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Adds rows to a table, with values in the index's forms. */
final class Appender implements AutoCloseable {
  private final DuckDBAppender appender;

  Appender(DuckDBAppender appender) {
    this.appender = appender;
  }

  void add(@Nullable Object... values) throws SQLException {
    appender.beginRow();
    for (Object value : values) {
      append(value);
    }
    appender.endRow();
  }

  @SuppressWarnings("EnumOrdinal") // The record's definition fixes the order of symbols.
  static byte code(Enum<?> symbol) {
    return (byte) symbol.ordinal();
  }

  static String join(List<String> items) {
    return items.size() == 1 ? items.get(0) : String.join(Row.SEPARATOR, items);
  }

  private void append(@Nullable Object value) throws SQLException {
    if (value == null) {
      appender.appendNull();
    } else if (value instanceof Long number) {
      appender.append(number.longValue());
    } else if (value instanceof Integer number) {
      appender.append(number.intValue());
    } else if (value instanceof String text) {
      appender.append(text);
    } else if (value instanceof Boolean flag) {
      appender.append(flag.booleanValue());
    } else if (value instanceof Instant time) {
      appender.append(time.toEpochMilli());
    } else if (value instanceof Enum<?> symbol) {
      appender.append(code(symbol));
    } else {
      appender.append((UUID) value);
    }
  }

  @Override
  public void close() throws SQLException {
    appender.close();
  }
}
