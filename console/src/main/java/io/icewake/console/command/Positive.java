package io.icewake.console.command;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a count from 1 on, or {@code all}. */
public final class Positive implements ITypeConverter<Integer> {
  /** Leaves room to ask for one more. */
  static final int ALL = Integer.MAX_VALUE - 1;

  @Override
  public Integer convert(String text) {
    if (text.equalsIgnoreCase("all")) {
      return ALL;
    }
    if (!text.matches("0*[1-9]\\d{0,8}")) {
      throw new TypeConversionException("'" + text + "' is not a number from 1 on, or all");
    }
    return Integer.valueOf(text);
  }
}
