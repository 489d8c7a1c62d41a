package io.icewake.delivery;

import org.jspecify.annotations.Nullable;

/** A setting's value cannot be used. The message names the key, the value and what is right. */
public final class InvalidSettingException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /**
   * Words the error.
   *
   * @param value null for a setting that is missing
   * @param expected completes the sentence "It must be ..."
   */
  public InvalidSettingException(String key, @Nullable String value, String expected) {
    super(
        (value == null ? key + " is not set" : "Invalid value '" + value + "' for " + key)
            + ". It must be "
            + expected
            + ".");
  }
}
