package io.icewake.console.script;

/** One statement with its parameters filled in, and the line of the file on which it starts. */
public record Statement(String sql, int line) {}
