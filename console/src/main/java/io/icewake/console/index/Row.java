package io.icewake.console.index;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A query's current row. Each call takes the next column. */
public final class Row {
  /** Joins the items of a list in one column. */
  public static final String SEPARATOR = "\u001f";

  private final ResultSet result;
  private int column;

  Row(ResultSet result) {
    this.result = result;
  }

  boolean next() throws SQLException {
    column = 0;
    return result.next();
  }

  public @Nullable String optionalText() throws SQLException {
    return result.getString(++column);
  }

  public String text() throws SQLException {
    return Objects.requireNonNull(optionalText());
  }

  /** Gives 0 for NULL. */
  public long number() throws SQLException {
    return result.getLong(++column);
  }

  public @Nullable Long optionalNumber() throws SQLException {
    long number = number();
    return result.wasNull() ? null : number;
  }

  public int integer() throws SQLException {
    return result.getInt(++column);
  }

  public boolean flag() throws SQLException {
    return result.getBoolean(++column);
  }

  public Instant time() throws SQLException {
    return Instant.ofEpochMilli(number());
  }

  public <E extends Enum<E>> @Nullable E optionalSymbol(E[] symbols) throws SQLException {
    Long ordinal = optionalNumber();
    return ordinal == null ? null : symbols[ordinal.intValue()];
  }

  public <E extends Enum<E>> E symbol(E[] symbols) throws SQLException {
    return symbols[integer()];
  }

  /** Gives an empty list for NULL. */
  public List<String> list() throws SQLException {
    String text = optionalText();
    return text == null || text.isEmpty() ? List.of() : List.of(text.split(SEPARATOR, -1));
  }
}
