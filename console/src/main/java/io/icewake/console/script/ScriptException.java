package io.icewake.console.script;

/** A fault at a line of a script. */
final class ScriptException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ScriptException(int line, String cause) {
    super(line + ": " + cause);
  }
}
