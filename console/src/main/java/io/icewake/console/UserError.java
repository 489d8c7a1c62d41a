package io.icewake.console;

/** A fault that the user can mend. It is shown as its message alone, with exit code 1. */
public class UserError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UserError(String message) {
    super(message);
  }

  public UserError(String message, Throwable cause) {
    super(message, cause);
  }
}
